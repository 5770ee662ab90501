package worktree

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// maxProvided bounds what is remembered of a set-up that leaves files git does not ignore.
const maxProvided = 1000

// maxMade bounds the note too. What it has no room for is set aside at clean-up.
const maxMade = 20000

// setUp makes a new worktree fit to work in. It remembers what it provided even when
// it fails, so that a repeat can tell those files from work that was done there meanwhile.
func (o *opening) setUp(tree *snapshot.Worktree) error {
	if o.hasSubmodules {
		if err := lendSubmodules(o.Git, checkout.RepoOf(tree, o.W), &o.result.Warnings); err != nil {
			return err
		}
	}
	var failure error
	if !o.setup.Empty() {
		work, err := checkout.Dirt(o.Plan, tree)
		if err != nil {
			return err
		}
		before, err := fingerprints(o.Plan, tree)
		if err != nil {
			return err
		}
		failure = o.provide(tree)
		if err := noteMade(o.Plan, tree, before); err != nil {
			return err
		}
		if err := noteProvided(o.Plan, tree, work); err != nil {
			return err
		}
	}
	tree.Note.Ready = failure == nil
	return cmp.Or(saveNote(o.Plan, tree), failure)
}

// noteProvided remembers the uncommitted files that were no work before set-up ran.
func noteProvided(s *load.Plan, tree *snapshot.Worktree, work []string) error {
	dirt, err := checkout.RepoOf(tree, s.W).FullStatus()
	if err != nil {
		return err
	}
	tree.Note.Provided = map[string]string{}
	for _, d := range dirt[:min(len(dirt), maxProvided)] {
		if !slices.Contains(work, d.Path) {
			tree.Note.Provided[d.Path] = checkout.Stamp(s.W, world.Join(tree.Path, d.Path))
		}
	}
	return nil
}

// fingerprints describes all in a worktree that is neither committed nor a cache.
func fingerprints(s *load.Plan, tree *snapshot.Worktree) (map[string]string, error) {
	contents, err := checkout.ReadContents(s, tree)
	found := map[string]string{}
	for _, name := range slices.DeleteFunc(contents.Unsaved, gate.Cache) {
		extent, err := checkout.Measure(s.W, world.Join(tree.Path, name))
		if err != nil {
			return nil, err
		}
		found[name] = extent.Fingerprint
	}
	return found, err
}

// noteMade remembers what set-up made, so that clean-up can discard what has not changed since.
func noteMade(s *load.Plan, tree *snapshot.Worktree, before map[string]string) error {
	after, err := fingerprints(s, tree)
	earlier := tree.Made()
	var made []string
	for name, fingerprint := range after {
		if holdsNoWork := before[name] == "" || before[name] == earlier[name]; holdsNoWork {
			made = append(made, fingerprint+" "+name)
		}
	}
	slices.Sort(made)
	tree.Note.Made = made[:min(len(made), maxMade)]
	return err
}

func (o *opening) provide(tree *snapshot.Worktree) error {
	for _, name := range o.setup.Copy {
		if err := copyInto(o.Plan, tree, name, &o.result.Warnings); err != nil {
			return err
		}
	}
	command := o.setup.Command
	if command == "" {
		return nil
	}
	outcome, err := o.runner.Run(o.W, o.WorkDir(tree), command, command)
	if err != nil || outcome.Succeeded() {
		return err
	}
	output := strings.TrimSpace(diag.WithoutColour(outcome.Stdout + outcome.Stderr))
	return diag.Fail("WORKTREE_SETUP_FAILED", "the set-up command of %s %s: %s", tree.ID, outcome.Describe(), output).
		In(o.setup.File).
		Remedy("correct it and repeat the command; the worktree is kept")
}

// copyInto never replaces a file, and follows no link out of the project or the worktree.
func copyInto(s *load.Plan, tree *snapshot.Worktree, name string, warnings *diag.List) error {
	from, to := world.Join(s.Home, name), world.Join(s.WorkDir(tree), name)
	content, found, err := store.ReadBytes(s.W, from)
	if err != nil {
		return err
	}
	if !found {
		warnings.Add(diag.Warn("copy-missing", "this is to be copied into each worktree, but is not there").In(from))
		return nil
	}
	if err := needWithin(s.W, s.Top, from); err != nil {
		return err
	}
	if err := needWithin(s.W, tree.Path, existingFolder(s.W, tree.Path, to)); err != nil {
		return err
	}
	if info, err := s.W.Stat(to); info.Exists() || err != nil {
		return err
	}
	info, err := s.W.Stat(from)
	if err != nil {
		return err
	}
	if info.Executable {
		return store.WriteProgram(s.W, to, content)
	}
	return store.WritePrivate(s.W, to, content)
}

// existingFolder is the nearest of a file's folders that exists, and top at the furthest.
func existingFolder(w *world.World, top, file string) string {
	dir := world.Parent(file)
	for dir != top {
		if info, _ := w.Stat(dir); info.Exists() {
			break
		}
		dir = world.Parent(dir)
	}
	return dir
}

func needWithin(w *world.World, top, file string) error {
	inside, err := store.ReallyWithin(w, top, file)
	if err != nil || inside {
		return err
	}
	return diag.Fail("WORKTREE_SETUP_FAILED", "a link leads this out of the project").
		In(file).
		Remedy("make it in the set-up command, if that is meant")
}
