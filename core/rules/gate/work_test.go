package gate

import (
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
)

func packetOfT1(t *testing.T, s *snapshot.Snapshot) *plan.Task {
	t.Helper()
	packet, err := s.Packet(t1(s))
	if err != nil {
		t.Fatal(err)
	}
	return packet
}

func TestATaskIsHandedOut(t *testing.T) {
	table(t, func(s *snapshot.Snapshot) diag.List { return Dispatch(s, workOfT1(s), packetOfT1(t, s)) },
		row{"new", started(), ""},
		row{"blocked", started().Status("T1", execlog.Blocked), "TASK_BLOCKED"},
		row{"manual", started().Manual("T1"), "TASK_IS_MANUAL"},
		row{"done", finished(), "TASK_ALREADY_DONE"},
		row{"done, and failed since", finished().Failed("T1", "T2"), ""},
		row{"closed", closed(), "PHASE_CLOSED"},
		row{"out of rounds", outOfRounds(), "RECOVERY_CHECKPOINT"},
	)
	table(t, func(s *snapshot.Snapshot) diag.List { return Audit(s, workOfT1(s), packetOfT1(t, s)) },
		row{"audit", committed(), ""},
		row{"audit of nothing", started(), "NO_CHANGES"},
		row{"audit with damaged evidence", committed().DamagedEvidence("T1"), "EVIDENCE_INVALID"},
	)
}

func TestTestsAreRun(t *testing.T) {
	table(t, func(s *snapshot.Snapshot) diag.List { return Verify(s, workOfT1(s), nil) },
		row{"committed", committed(), ""},
		row{"out of turn", committed().Depends("T1", "T2"), "DEPENDENCY_NOT_DONE"},
		row{"closed", closed(), "PHASE_CLOSED"},
		row{"closed, and corrected later", correctedInPhase2(given.Clean), "PHASE_CLOSED"},
	)
	s := committed().Snapshot()
	says(t, "uncommitted", Verify(s, workOfT1(s), []string{"a"}), "UNCOMMITTED_CHANGES")
	says(t, "overlooked", listOf(Overlooked(s, workOfT1(s), []string{"a"})), "UNCOMMITTED_CHANGES")
	says(t, "none overlooked", listOf(Overlooked(s, workOfT1(s), nil)), "")
	table(t, func(s *snapshot.Snapshot) diag.List { return listOf(OutOfScope(s, workOfT1(s))) },
		row{"its own file", committed(), ""},
		row{"another", committed().Commit("b", "b"), "~outside-scope"},
	)
	holds(t, "unbegun", func(s *snapshot.Snapshot) bool { return Unbegun(s, workOfT1(s)) },
		started().Commit("b", "b"), committed(), started().Commit("b", "b").TestsFailed("T1", "b"))
}

func TestAVerdictIsRecorded(t *testing.T) {
	table(t, func(s *snapshot.Snapshot) diag.List { return Record(s, workOfT1(s), given.Clean, given.ID("T1")) },
		row{"tested", committed().TestsPassed("T1", "T1"), ""},
		row{"untested", committed(), "~tests-not-run"},
		row{"over a failure", committed().TestsFailed("T1", "T1"), "TESTS_FAILING"},
		row{"of an older commit", committed().Commit("b", given.File("T1")), "REVIEW_OUTDATED"},
	)
	holds(t, "needs a fix", func(s *snapshot.Snapshot) bool { return NeedsFix(s, workOfT1(s)) },
		committed().Failed("T1", "T1"), audited(), committed().Failed("T1", "T1").Commit("b", given.File("T1")))
	holds(t, "repeats", func(s *snapshot.Snapshot) bool { return RepeatsVerdict(s, workOfT1(s), given.Clean) },
		audited(), committed(), audited().TestsFailed("T1", "T1"))
	table(t, func(s *snapshot.Snapshot) diag.List { return listOf(Reopen(s.Ledger, "T1", Budget(s, t1(s)))) },
		row{"reopened", outOfRounds(), ""},
		row{"with rounds left", committed().Failed("T1", "T1"), "NO_CHECKPOINT"},
	)
	says(t, "reopened twice", listOf(Reopen(started().Files().Ledger, "T1", review.Budget{Window: 2})), "")
}

func TestAWorktreeIsOpenedMergedAndRemoved(t *testing.T) {
	occupied := started().Worktree("T1")
	occupied.Trees["T1"].Occupied = true
	table(t, func(s *snapshot.Snapshot) diag.List { return WorktreeOpen(s, t1(s)) },
		row{"open", started(), ""},
		row{"open for the user", started().Manual("T1"), "TASK_NOT_DISPATCHABLE"},
		row{"open over a folder", occupied, "WORKTREE_PATH_OCCUPIED"},
	)
	ready := func() *given.Builder { return inWorktree().TestsPassed("T1", "T1").Passed("T1", "T1") }
	table(t, func(s *snapshot.Snapshot) diag.List { return WorktreeMerge(s, workOfT1(s), snapshot.Merge{}) },
		row{"audited", ready(), ""},
		row{"no worktree", audited(), "NO_WORKTREE"},
		row{"no verdict", inWorktree(), "VERDICT_MISSING"},
		row{"a commit since", ready().CommitIn("T1", "b", "b"), "VERDICT_STALE"},
		row{"failed tests", ready().TestsFailed("T1", "T1"), "TESTS_FAILING"},
		row{"damaged evidence", ready().DamagedEvidence("T1"), "EVIDENCE_INVALID"},
		row{"a false stub", inWorktree().Unchanged("T1", "T1"), "VERDICT_INVALID"},
	)
	merged := func() *given.Builder { return ready().Merge("T1", "merge").Done("T1", "merge") }
	cleanUp := func(s *snapshot.Snapshot) diag.List {
		removable, kept := Clean(s, snapshot.Leftovers{"T1": nil})
		if len(removable) != len(Spent(s)) || len(removable)+len(kept) != 1 {
			t.Errorf("%d worktrees go, and %d stay", len(removable), len(kept))
		}
		return kept
	}
	table(t, cleanUp,
		row{"merged", merged(), ""},
		row{"not merged", ready(), "~worktree-kept"},
		row{"worked on since", merged().CommitIn("T1", "b", "b"), "~worktree-kept"},
	)
}
