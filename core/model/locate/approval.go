package locate

import (
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
)

// A plan's status line outlives any edit, so this clone also remembers which text its user approved.
func (s *Site) approvalNote(file string) string {
	return s.Git.Private("approved", store.Hash(s.FromTop(file))[:16])
}

// NoteApproval remembers the text that the user has approved.
func (s *Site) NoteApproval(source *store.Source) error {
	if s.Git == nil {
		return nil
	}
	return store.WriteHint(s.W, s.approvalNote(source.Path), store.Hash(source.Raw)+" "+source.Meaning())
}

// EditedSinceApproval reports a plan that is no longer the text that was approved in this clone.
func (s *Site) EditedSinceApproval(source *store.Source) bool {
	if s.Git == nil {
		return false
	}
	note, err := s.W.Read(s.approvalNote(source.Path), 128)
	hash, meaning, _ := strings.Cut(note, " ")
	return !world.Absent(err) && !source.Is(store.Version{Hash: hash, Meaning: meaning})
}

// Approved reports a plan that says so, and is not known to have changed since.
func (s *Site) Approved(source *store.Source) bool {
	return plan.Approved(source) && !s.EditedSinceApproval(source)
}
