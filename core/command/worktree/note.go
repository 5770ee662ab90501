package worktree

import (
	"pocketto/core/base/store"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// adopt starts a note for a worktree that pocketto-pi's skills made.
func adopt(s *load.Plan, tree *snapshot.Worktree) {
	if !tree.HasNote {
		startNote(s, tree)
		tree.Note.Ready = true
	}
}

func startNote(s *load.Plan, tree *snapshot.Worktree) {
	tree.HasNote, tree.Note = true, snapshot.Note{Plan: s.FromTop(s.Dir)}
}

func saveNote(s *load.Plan, tree *snapshot.Worktree) error {
	adopt(s, tree)
	return store.WritePrivate(s.W, s.NotePath(tree.ID), tree.Note.Encode())
}
