package gate

import (
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/closeout"
	"pocketto/core/format/journal"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
)

func TestAPhaseIsHandedOff(t *testing.T) {
	empty, err := closeout.Decode(closeout.File, "")
	if err != nil {
		t.Fatal(err)
	}
	s := inReview().Stacked("phase-1").OnBranch("phase-1").Snapshot()
	for want, change := range map[string]func(*snapshot.Handoff){
		"":                          func(*snapshot.Handoff) {},
		"HANDOFF_GIT_IDENTITY":      func(h *snapshot.Handoff) { h.HasIdentity = false },
		"DIRTY_OUTSIDE_PLAN":        func(h *snapshot.Handoff) { h.Dirt = []git.Dirt{{Path: "a", Unstaged: true}} },
		"HANDOFF_BRANCH_CONFLICT":   func(h *snapshot.Handoff) { h.NextTip = given.ID("T1") },
		"HANDOFF_WORKTREES_ACTIVE":  func(h *snapshot.Handoff) { h.Worktrees = []git.Worktree{{Branch: "task/T1"}} },
		"~handoff-foreign-worktree": func(h *snapshot.Handoff) { h.Worktrees = []git.Worktree{{Branch: "mine"}} },
	} {
		handoff := &snapshot.Handoff{Closeout: empty, HasIdentity: true, NextBranch: "phase-2"}
		change(handoff)
		says(t, "handoff", Handoff(s, firstPhase(s), handoff, true), want)
	}
	handedOver := func(s *snapshot.Snapshot) bool {
		return HandedOver(s, firstPhase(s), &snapshot.Handoff{Copy: "section", NextAhead: true})
	}
	holds(t, "handed over", handedOver, closed(), inReview())
}

func TestAPlanKeepsItsBranchStrategy(t *testing.T) {
	stacked := func(s *snapshot.Snapshot) diag.List {
		return listOf(BranchStrategy(s.Log, "stacked"), HasHandoffs(s.Ledger))
	}
	table(t, stacked,
		row{"stacked", started().Stacked("phase-1"), ""},
		row{"flat", started(), "PHASE_BRANCHES_LOCKED HANDOFF_NOT_STACKED"},
	)
	says(t, "an unusable name", listOf(PlanID(&snapshot.Location{Dir: "/My Plan"})), "PHASE_BRANCHES_PLAN_ID_INVALID")
}

func TestAPhasesEventIsRaisedAndDelivered(t *testing.T) {
	completion := snapshot.Completion{Journal: journal.New("demo", given.PlanDir)}
	table(t, func(s *snapshot.Snapshot) diag.List { return Completion(s, firstPhase(s), completion) },
		row{"on a branch", passed(), ""},
		row{"detached", passed().OnBranch(""), "LIFECYCLE_BRANCH_REQUIRED"},
	)
	j := completion.Journal
	event, err := j.Append(journal.Draft{Type: journal.PlanClosed}, "2026-03-02T09:00:00.000Z")
	if err != nil {
		t.Fatal(err)
	}
	s := passed().Snapshot()
	says(t, "after the end", Completion(s, firstPhase(s), completion), "LIFECYCLE_BAD_STATE")

	takes := []string{journal.PlanClosed}
	for want, delivery := range map[Hold]snapshot.Delivery{
		NotHeld:            {HasAdapter: true, Takes: takes},
		HeldWithoutAdapter: {},
		HeldAsUnsupported:  {HasAdapter: true},
		HeldByHandoff:      {HasAdapter: true, Takes: takes, HandoffRunning: true},
	} {
		if got := Deliver(j, event, delivery); got != want || DrainDue(j, delivery) != (want == NotHeld) {
			t.Errorf("%+v: got %v, want %v", delivery, got, want)
		}
	}
}
