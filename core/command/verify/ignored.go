package verify

// Ignored source below a declared folder may be the task's own work, which a merge would lack, or
// what a build made. No name tells which, so the commit is tested without it.

import (
	"maps"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/model/checkout"
	"pocketto/core/model/history"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// ignoredSource lists such files and folders of a task's worktree.
func ignoredSource(s *load.Plan, work *snapshot.Work) (names []string, err error) {
	tree := work.Worktree
	if tree == nil {
		return nil, nil
	}
	ignored, err := checkout.RepoOf(tree, s.W).OutsideCommits()
	if err != nil {
		return nil, err
	}
	made, declared := tree.Made(), s.Declared(work.Task)
	for _, name := range ignored {
		isTools := gate.Cache(name) || gate.BuildName(name) && checkout.AtPackageTop(s, tree, name)
		if isTools || made[name] != "" || !history.Declares(declared, name) {
			continue
		}
		isSource, err := checkout.HoldsNewSource(s, tree, name)
		if err != nil {
			return nil, err
		}
		if isSource {
			names = append(names, name)
		}
	}
	// The files of a submodule are among those outside the commit, and are not ignored.
	return checkout.RepoOf(tree, s.W).IgnoredAndUntracked(names)
}

// withheldNote is added to the summary of a failed test.
func (t *testSite) withheldNote() string {
	if len(t.hidden) > 0 {
		return ". It ran without the edits to " + diag.Some(t.hidden) + ", which git is told to pass over and no " +
			"commit holds. Commit them, or move local settings to an ignored file"
	}
	if len(t.withheld) == 0 {
		return ""
	}
	return ". It ran without " + diag.Some(t.withheld) + ", which git ignores and a merge would lack. " +
		"Correct the rule in .gitignore and commit what is source; have the test command make what is generated"
}

// provided lists what set-up left in a worktree that is neither committed nor among the ignored paths.
func (t *testSite) provided(worktree *snapshot.Worktree, ignored []string) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(worktree.Note.Provided)) {
		committed, _ := t.W.Stat(world.Join(t.top(), name))
		if !committed.Exists() && !slices.Contains(ignored, name) {
			names = append(names, name)
		}
	}
	return names
}
