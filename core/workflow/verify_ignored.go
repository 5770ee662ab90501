package workflow

// Ignored source below a declared folder may be the task's own work, which a merge would lack, or
// what a build made. No name tells which, so the commit is tested without it.

import (
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/gate"
	"pocketto/core/state"
	"pocketto/core/world"
)

// ignoredSource lists such files and folders of a task's worktree.
func ignoredSource(s *state.Snapshot, work *state.Work) (names []string, err error) {
	tree := work.Worktree
	if tree == nil {
		return nil, nil
	}
	ignored, err := tree.Repo(s.W).OutsideCommits()
	if err != nil {
		return nil, err
	}
	made, declared := tree.Made(), s.Declared(work.Task)
	for _, name := range ignored {
		isTools := gate.Cache(name) || gate.BuildName(name) && s.AtPackageTop(tree, name)
		if isTools || made[name] != "" || !state.Declares(declared, name) {
			continue
		}
		isSource, err := s.HoldsNewSource(tree, name)
		if err != nil {
			return nil, err
		}
		if isSource {
			names = append(names, name)
		}
	}
	// The files of a submodule are among those outside the commit, and are not ignored.
	return tree.Repo(s.W).IgnoredAndUntracked(names)
}

// withheldNote is added to the summary of a failed test.
func (t *testSite) withheldNote() string {
	if len(t.withheld) == 0 {
		return ""
	}
	return ". It ran without " + diag.Some(t.withheld) + ", which git ignores and a merge would lack. " +
		"Correct the rule in .gitignore and commit what is source; have the test command make what is generated"
}

// touchesDeclared reports a path that is below a declared one, or holds one.
func touchesDeclared(declared []string, name string) bool {
	isInside := func(path string) bool { return strings.HasPrefix(path, name+"/") }
	return state.Declares(declared, name) || slices.ContainsFunc(declared, isInside)
}

// provided lists what set-up left in a worktree that is neither committed nor among the ignored paths.
func (t *testSite) provided(worktree *state.Worktree, ignored []string) (names []string) {
	provided := worktree.Note.Child("provided")
	if provided == nil {
		return nil
	}
	for _, member := range provided.Members {
		committed, _ := t.W.Stat(world.Join(t.top(), member.Key))
		if !committed.Exists() && !slices.Contains(ignored, member.Key) {
			names = append(names, member.Key)
		}
	}
	return names
}
