// Removing a worktree deletes all that its commits do not hold. So first, what
// set-up made and what a build makes again is told from the rest. The rest is set
// aside, and commits made in a submodule go to the main checkout's copy.

package worktree

import (
	"path"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// salvage is what to save of a worktree. Paths are from its top.
type salvage struct {
	files   []string // to set aside
	commits []strayCommits
	settled []string // the git folders of submodules whose commits the main checkout has, or will have
}

// strayCommits are in a worktree's submodule alone.
type strayCommits struct {
	from, into *git.Repo
	tips       []string
}

func findSalvage(s *load.Plan, tree *snapshot.Worktree) (found salvage, err error) {
	if !tree.Open {
		return found, nil
	}
	contents, err := checkout.ReadContents(s, tree)
	if err != nil {
		return found, err
	}
	made, covered, discarded := tree.Made(), map[string]bool{}, map[string]bool{}
	for _, name := range contents.Unsaved {
		if discarded[name] = gate.Cache(name); discarded[name] {
			continue
		}
		extent, err := checkout.Measure(s.W, world.Join(tree.Path, name))
		switch {
		case err != nil:
			return found, err
		case made[name] == extent.Fingerprint:
			covered[name] = true
		case gate.BuildOutput(name, extent):
			discarded[name] = true
		default:
			covered[name], found.files = true, append(found.files, name)
		}
	}
	for _, name := range contents.Repositories {
		switch {
		case below(name, covered):
		case slices.Contains(contents.Submodules, name):
			err = found.addSubmodule(s, tree, name)
		case below(name, discarded):
			covered[name], found.files = true, append(found.files, name)
		default: // the files beside it are the worktree's own
			found.files = append(found.files, name+"/.git")
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

// below reports whether a path, or a folder above it, is in the set.
func below(name string, set map[string]bool) bool {
	for name != "." && !set[name] {
		name = path.Dir(name)
	}
	return set[name]
}

func (found *salvage) addSubmodule(s *load.Plan, tree *snapshot.Worktree, name string) error {
	from := &git.Repo{W: s.W, Top: world.Join(tree.Path, name)}
	into, err := s.Git.Inner(name)
	if into == nil {
		found.files = append(found.files, name+"/.git")
		return err
	}
	tips, err := from.TipsMissingFrom(into)
	if len(tips) > 0 {
		found.commits = append(found.commits, strayCommits{from, into, tips})
	}
	gitDir, _ := from.Dirs()
	found.settled = append(found.settled, gitDir)
	return err
}

// rescue saves it all, and adds a warning for each place where something went.
func rescue(p *change.Locked, tree *snapshot.Worktree, warnings *diag.List) error {
	found, err := findSalvage(p.Plan, tree)
	if err != nil {
		return err
	}
	for _, stray := range found.commits {
		if err := stray.into.Take(stray.from, stray.tips...); err != nil {
			return err
		}
		warnings.Add(diag.Warn("commits-kept", "%s left commits in this submodule that no merge took in: %s",
			tree.ID, diag.Some(stray.tips)).In(stray.into.Top).
			Remedy("to see one: %s", p.Words("git", "-C", p.W.Show(stray.into.Top), "show", git.KeptRef(stray.tips[0]))))
	}
	why := "the worktree of " + tree.ID + " held files that git cannot bring back"
	warning, err := setAside(p.Plan, tree.ID, why, tree.Path, found.files)
	if warnings.Add(warning); err != nil {
		return err
	}
	return salvageModules(p, tree, found.settled, warnings)
}

// salvageModules saves the repositories that `git submodule` keeps in a worktree's
// registration. They outlive the worktree's folder, and go with the registration.
func salvageModules(p *change.Locked, tree *snapshot.Worktree, settled []string, warnings *diag.List) error {
	top, err := p.W.Resolve(p.Top)
	if err != nil {
		return err
	}
	registrations, err := p.Git.Registrations()
	for _, registration := range registrations {
		if registration.Checkout != world.Join(top, store.WorktreeDir, tree.ID) {
			continue
		}
		modules, err := p.Git.Modules(registration)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(modules, func(dir string) bool { return !slices.Contains(settled, dir) }) {
			continue
		}
		why := "the worktree of " + tree.ID + " had submodules, whose repositories may hold commits of their own"
		warning, err := setAside(p.Plan, tree.ID, why, registration.Dir, []string{"modules"})
		if warnings.Add(warning); err != nil {
			return err
		}
	}
	return err
}
