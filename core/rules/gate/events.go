package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/snapshot"
)

// CompletionEvent drafts a phase's phase-complete event, or refuses to.
func CompletionEvent(s *snapshot.Snapshot, phase *execlog.Phase, c snapshot.Completion) (journal.Draft, error) {
	if s.History == nil || s.History.Branch == "" {
		return journal.Draft{}, diag.Fail("LIFECYCLE_BRANCH_REQUIRED",
			"the phase's event must name a branch, and none is checked out").Remedy("run `git switch -c <branch>`")
	}
	// Other line ends or formatting alone make no new event.
	hash := c.Journal.Completion(phase.File()).HashOf(journal.PhaseEvidence)
	if !c.PhaseFile.Is(c.Journal.Version(hash)) {
		hash = store.Hash(c.PhaseFile.Raw)
	}
	draft := journal.Draft{
		Type:      journal.PhaseComplete,
		PhaseKey:  phase.Key(),
		Artifacts: []journal.Artifact{PhaseEvidence(phase, hash)},
		Plan:      jsondoc.New("plan_dir", s.Stored(s.Dir), "branch", s.History.Branch),
	}
	s.StackRecord(&draft, phase.Key(), phase.Branch(), phase.Text("base_branch"))
	return draft, c.Unreadable
}

// PhaseEvidence is how an event vouches for a phase's file.
func PhaseEvidence(phase *execlog.Phase, hash string) journal.Artifact {
	return journal.Artifact{Root: "plan", Kind: journal.PhaseEvidence, Path: phase.File(), SHA256: hash, Revision: 1}
}

// Completion judges committing a phase's phase-complete event to the journal.
func Completion(s *snapshot.Snapshot, phase *execlog.Phase, c snapshot.Completion) diag.List {
	draft, err := CompletionEvent(s, phase, c)
	if err == nil && c.Journal.Replay(draft) == nil {
		err = c.Journal.Admit(draft)
	}
	return diag.Of(err)
}

// Hold is why an event cannot be handed to the adapter now.
type Hold int

// The holds, in the order in which they are looked for.
const (
	NotHeld Hold = iota
	HeldForGood
	HeldByGap
	HeldByBackoff
	HeldWithoutAdapter
	HeldAsUnsupported
	HeldByHandoff
)

// Deliver judges handing an event to the adapter.
func Deliver(j *journal.Journal, event *journal.Event, delivery snapshot.Delivery) Hold {
	retryAt, scheduled := store.ParseTimestamp(event.Delivery().Text("next_attempt_at"))
	switch {
	case event.Status() == journal.Terminal:
		return HeldForGood
	case event.Revision() != slices.Index(j.Events, event)+1:
		return HeldByGap
	case scheduled && delivery.Now.Before(retryAt):
		return HeldByBackoff
	case !delivery.HasAdapter:
		return HeldWithoutAdapter
	case !slices.Contains(delivery.Takes, event.Type()):
		return HeldAsUnsupported
	case delivery.HandoffRunning:
		return HeldByHandoff
	}
	return NotHeld
}

// DrainDue reports whether a drain would now try an event for the first time.
// What has failed before is for the user or a schedule to try again.
func DrainDue(j *journal.Journal, delivery snapshot.Delivery) bool {
	waiting := j.Undelivered()
	return len(waiting) > 0 && waiting[0].Status() == journal.Pending && Deliver(j, waiting[0], delivery) == NotHeld
}
