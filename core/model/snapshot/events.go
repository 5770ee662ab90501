package snapshot

import (
	"time"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/journal"
)

// Completion is what a phase's phase-complete event is made from.
type Completion struct {
	Journal    *journal.Journal
	PhaseFile  store.Source
	Unreadable error // why the phase's file cannot be vouched for
}

// Delivery is what decides whether an event can be handed to the adapter.
type Delivery struct {
	Now            time.Time
	HasAdapter     bool     // one is registered, sound and trusted
	Takes          []string // the types of event that it takes
	HandoffRunning bool     // the event ends a phase whose handoff has not run to its end
}

// StackRecord adds a stacked phase's branches to an event.
func (s *Ledger) StackRecord(draft *journal.Draft, phaseKey, branch, base string) {
	if s.Log.Stacked() {
		draft.Branches = s.Log.Header.Child("phase_branches")
		draft.Phases = jsondoc.New(phaseKey, jsondoc.New("branch", branch, "base_branch", base))
	}
}
