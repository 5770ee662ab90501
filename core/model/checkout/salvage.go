package checkout

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/model/history"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// Salvage is what to save of a worktree. Paths are from its top.
type Salvage struct {
	Files   []string // to set aside
	Dropped []string // caches and build output
	Commits []StrayCommits
	Settled []string // the git folders of submodules whose commits the main checkout has, or will have
}

// StrayCommits are in a worktree's submodule alone.
type StrayCommits struct {
	From, Into *git.Repo
	Tips       []string
}

// FindSalvage tells what set-up made, and what a build makes again, from the rest.
func FindSalvage(s *load.Plan, tree *snapshot.Worktree, disposable snapshot.Disposable) (found Salvage, err error) {
	if !tree.Open {
		return found, nil
	}
	contents, err := ReadContents(s, tree)
	if err != nil {
		return found, err
	}
	made, covered, discarded := tree.Made(), map[string]bool{}, map[string]bool{}
	var declared []string
	if task := s.Log.Task(tree.ID); task != nil {
		declared = s.Declared(task)
	}
	for _, name := range contents.Unsaved {
		isDeclared := touchesDeclared(declared, name)
		// People keep modules of their own in a node_modules that no package manager fills.
		mayBeOwn := isDeclared && path.Base(name) == "node_modules" && !AtPackageTop(s, tree, name)
		if disposable.Cache(name) && !mayBeOwn {
			discarded[name] = true
			found.Dropped = append(found.Dropped, name)
			continue
		}
		extent, err := Measure(s.W, world.Join(tree.Path, name))
		switch {
		case err != nil:
			return found, err
		case made[name] == extent.Fingerprint:
			covered[name] = true
		case disposable.BuildOutput(name, extent) && !isDeclared && AtPackageTop(s, tree, name):
			discarded[name] = true
			// These go first, since a long list is shown only in part.
			found.Dropped = slices.Insert(found.Dropped, 0, name)
		default:
			covered[name], found.Files = true, append(found.Files, name)
		}
	}
	for _, name := range contents.Repositories {
		switch {
		case below(name, covered):
		case slices.Contains(contents.Submodules, name):
			err = found.addSubmodule(s, tree, name)
		case below(name, discarded):
			covered[name], found.Files = true, append(found.Files, name)
		default: // the files beside it are the worktree's own
			found.Files = append(found.Files, name+"/.git")
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

// touchesDeclared reports a path that is below a declared one, or holds one.
func touchesDeclared(declared []string, name string) bool {
	isInside := func(path string) bool { return strings.HasPrefix(path, name+"/") }
	return history.Declares(declared, name) || slices.ContainsFunc(declared, isInside)
}

// below reports whether a path, or a folder above it, is in the set.
func below(name string, set map[string]bool) bool {
	for name != "." && !set[name] {
		name = path.Dir(name)
	}
	return set[name]
}

func (found *Salvage) addSubmodule(s *load.Plan, tree *snapshot.Worktree, name string) error {
	from := &git.Repo{W: s.W, Top: world.Join(tree.Path, name)}
	into, err := s.Git.Inner(name)
	if into == nil {
		found.Files = append(found.Files, name+"/.git")
		return err
	}
	tips, err := from.TipsMissingFrom(into)
	if len(tips) > 0 {
		found.Commits = append(found.Commits, StrayCommits{from, into, tips})
	}
	gitDir, _ := from.Dirs()
	found.Settled = append(found.Settled, gitDir)
	return err
}

// Leftovers examines worktrees for what their removal would lose.
func Leftovers(s *load.Plan, trees []*snapshot.Worktree, disposable snapshot.Disposable) (snapshot.Leftovers, error) {
	leftovers := snapshot.Leftovers{}
	for _, tree := range trees {
		files, err := leftIn(s, tree, disposable)
		if err != nil {
			return nil, err
		}
		leftovers[tree.ID] = files
	}
	return leftovers, nil
}

func leftIn(s *load.Plan, tree *snapshot.Worktree, disposable snapshot.Disposable) ([]string, error) {
	if !tree.Open {
		return nil, nil
	}
	dirt, err := Dirt(s, tree)
	if err != nil || len(dirt) > 0 || s.W.CanMove {
		return dirt, err
	}
	// What a host cannot set aside is as good as uncommitted.
	found, err := FindSalvage(s, tree, disposable)
	return found.Files, err
}
