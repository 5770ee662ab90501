package verify

// Whoever tests in a tree holds that tree's lock. So a change that is out while the lock is free was left
// by a call that has ended, also where its process lives on, as Pi's does.

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// RestoreInterrupted puts back each change that a trial left out, in the repositories that hold these paths.
// With no such trial it starts no process.
func RestoreInterrupted(w *world.World, paths ...string) (warnings diag.List) {
	if w.Sandbox {
		return nil
	}
	var tops []string
	for _, place := range paths {
		top, _ := git.Boundary(w, place)
		if top == "" || slices.Contains(tops, top) {
			continue
		}
		tops = append(tops, top)
		for _, tree := range (&git.Repo{W: w, Top: top}).TreesWithChangeOut() {
			warnings.Add(restoreUnlessHeld(tree))
		}
	}
	return warnings
}

func restoreUnlessHeld(tree *git.Repo) *diag.Finding {
	mayWrite := tree.W.MayWrite
	tree.W.MayWrite = true
	defer func() { tree.W.MayWrite = mayWrite }()
	lock, err := store.TreeGuard.TryLock(tree.W, tree.TrialDir())
	if lock == nil && err == nil {
		return nil
	}
	var edited []string
	if err == nil {
		defer lock.Unlock()
		edited, err = putBack(tree, lock)
	}
	switch {
	case err != nil:
		return diag.Warn("trial-interrupted", "`verify` was stopped with a task's change taken out, "+
			"and it cannot be put back: %v", err).In(tree.Top).Remedy("remove the cause; the next command tries again")
	case len(edited) > 0:
		return editedMeanwhile(tree.Top, edited)
	}
	return diag.Warn("trial-interrupted", "`verify` was stopped with a task's change taken out, which is now back").
		In(tree.Top).Remedy("if its tests build something that git ignores, build that again")
}

func editedMeanwhile(top string, files []string) *diag.Finding {
	const message = "%s changed while `verify` had the task's change taken out, and may lack that change"
	return diag.Warn("trial-edited", message, diag.Some(files)).In(top).
		Remedy("nothing was overwritten: compare with the task's commit, and keep what is wanted of each")
}

// holdTree waits until nobody else tests in a tree, and sees that it has its change.
func holdTree(tree *git.Repo) (*store.Folder, error) {
	if err := tree.W.MakeDir(tree.TrialDir(), world.SharedDir); err != nil {
		return nil, err
	}
	lock, err := store.TreeGuard.Lock(tree.W, tree.TrialDir())
	if err != nil {
		return nil, err
	}
	if _, err := putBack(tree, lock); err != nil {
		lock.Unlock()
		return nil, err
	}
	return lock, nil
}

// withChangeOut calls try while the trees hold the earlier versions. It returns the files that were
// not as it expected, and has left those alone.
func withChangeOut(trees []*git.Repo, earlier []git.Version, try func() error) (disturbed []string, err error) {
	if len(trees) == 0 {
		return nil, try()
	}
	tree := trees[0]
	lock, err := holdTree(tree)
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	if err := outdateBytecode(tree, earlier); err != nil {
		return nil, err
	}
	disturbed, err = tree.TakeOut(earlier, lock.Temporary())
	if err == nil && disturbed == nil {
		disturbed, err = withChangeOut(trees[1:], earlier, try)
	}
	edited, failure := putBack(tree, lock)
	if err == nil {
		err = failure
	}
	return append(disturbed, edited...), err
}

func putBack(tree *git.Repo, lock *store.Folder) (edited []string, err error) {
	earlier, err := tree.TakenOut()
	if earlier == nil || err != nil {
		return nil, err
	}
	if err := outdateBytecode(tree, earlier); err != nil {
		return nil, err
	}
	return tree.PutBack(earlier, lock.Temporary())
}
