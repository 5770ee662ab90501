package state

import (
	"pocketto/core/plan"
	"pocketto/core/store"
	"pocketto/core/world"
)

// A plan's status line outlives any edit, so this clone also remembers which text its user approved.
func (s *Site) approvalNote(file string) string {
	return s.Git.Private("approved", store.Hash(s.FromTop(file))[:16])
}

// NoteApproval remembers the hash of the text that the user has approved.
func (s *Site) NoteApproval(file, hash string) error {
	if s.Git == nil {
		return nil
	}
	return store.WriteHint(s.W, s.approvalNote(file), hash)
}

// EditedSinceApproval reports a plan that is no longer the text that was approved in this clone.
func (s *Site) EditedSinceApproval(source *store.Source) bool {
	if s.Git == nil {
		return false
	}
	hash, err := s.W.Read(s.approvalNote(source.Path), 64)
	return !world.Absent(err) && !source.HasHash(hash)
}

// Approved reports a plan that says so, and is not known to have changed since.
func (s *Site) Approved(source *store.Source) bool {
	return plan.Approved(source) && !s.EditedSinceApproval(source)
}
