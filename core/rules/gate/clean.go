package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/model/snapshot"
)

// Disposable is what clean-up may discard with a worktree.
var Disposable = snapshot.Disposable{Cache: Cache, BuildOutput: BuildOutput}

// Spent lists the worktrees that only their leftovers could keep.
func Spent(s *snapshot.Snapshot) []*snapshot.Worktree {
	return slices.DeleteFunc(s.Worktrees(), func(tree *snapshot.Worktree) bool { return Removable(s, tree, nil) != nil })
}

// Clean sorts the plan's worktrees into those that can go, and warnings for those that stay.
// One that was not examined for leftovers never goes.
func Clean(s *snapshot.Snapshot, leftovers snapshot.Leftovers) (removable []*snapshot.Worktree, kept diag.List) {
	for _, tree := range s.Worktrees() {
		files, examined := leftovers[tree.ID]
		why := Removable(s, tree, files)
		kept.Add(why)
		if why == nil && examined {
			removable = append(removable, tree)
		}
	}
	return removable, kept
}
