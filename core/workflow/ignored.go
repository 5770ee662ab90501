package workflow

import (
	"pocketto/core/diag"
	"pocketto/core/state"
)

// IgnoredRecords warns of a plan's records that git would leave behind, or is nil.
func IgnoredRecords(s *state.Snapshot) *diag.Finding {
	return (&locked{Snapshot: s}).ignoredRecords("phase-1")
}
