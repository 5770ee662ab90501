package gate

import (
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
)

func openPhaseTo(status string) func(*snapshot.Snapshot) diag.List {
	return func(s *snapshot.Snapshot) diag.List { return PhaseStatus(s, s.Log.Open(), status) }
}

func TestAPhaseGoesToReview(t *testing.T) {
	table(t, openPhaseTo(execlog.Review),
		row{"passed", passed(), ""},
		row{"unfinished", started(), "TASKS_NOT_DONE PHASE_PASS_MISSING"},
		row{"empty", given.Plan(""), "NO_TASKS PHASE_PASS_MISSING"},
		row{"with findings", finished().Pass(1, "T2", given.Faulty), "PHASE_PASS_UNFINISHED"},
		row{"corrected since", green(corrected(passed()), "fix"), "PHASE_PASS_STALE"},
		row{"a stray commit", green(passed().Commit("b", "b"), "b"), "COMMIT_UNAUDITED"},
		row{"a task failed since", passed().TestsFailed("T1", "T2"), "PHASE_NOT_VERIFIED"},
		row{"its own tests failed", red(passed(), "T2"), "TESTS_FAILING"},
		row{"the user's pass waives nothing", red(finished(), "T2").UntestedPass(1, "T2", given.ByUser), "TESTS_FAILING"},
		row{"off its branch", passed().Stacked("phase-1"), "PHASE_BRANCH_MISMATCH"},
		row{"on it", passed().Stacked("phase-1").OnBranch("phase-1"), ""},
	)
}

func TestAPhaseCloses(t *testing.T) {
	laterFix := correctedInPhase2(given.Clean).PhaseStatus(2, execlog.Review).Commit("b", "b").Corrected(2, "b", "T1")
	table(t, openPhaseTo(execlog.Done),
		row{"from REVIEW", inReview(), ""},
		row{"before it", passed(), "INVALID_PHASE_TRANSITION"},
		row{"a correction is not audited", green(corrected(inReview()), "fix"), "VERDICT_STALE"},
		row{"it is", green(corrected(inReview()), "fix").Passed("T1", "fix"), ""},
		row{"but is not tested", corrected(inReview()).Passed("T1", "fix"), "PHASE_NOT_VERIFIED"},
		row{"one to a closed phase is not", green(laterFix, "b"), "CORRECTION_UNREVIEWED"},
		row{"its tests failed since", red(inReview(), "T2"), "TESTS_FAILING"},
	)
	table(t, func(s *snapshot.Snapshot) diag.List { return PhaseStatus(s, firstPhase(s), execlog.Waiting) },
		row{"unblocked", started().PhaseStatus(1, execlog.Blocked), ""},
		row{"back from REVIEW", inReview(), "INVALID_PHASE_TRANSITION"},
		row{"back from DONE", closed(), "INVALID_PHASE_TRANSITION"},
	)
	closing := func(s *snapshot.Snapshot) diag.List {
		return Close(s.Ledger, snapshot.Closing{Phase: firstPhase(s), Snapshot: s})
	}
	table(t, closing,
		row{"close", inReview(), ""},
		row{"close, corrected", green(corrected(inReview()), "fix"), "VERDICT_STALE"},
		row{"close, hollow", started().PhaseStatus(1, execlog.Done), "PHASES_NOT_DONE"},
	)
}

func TestThePlanEnds(t *testing.T) {
	table(t, func(s *snapshot.Snapshot) diag.List { return PlanClose(s.Ledger, nil) },
		row{"closed phases", closed(), ""},
		row{"an open one", inReview(), "PHASES_NOT_DONE"},
	)
	s := closed().Files()
	says(t, "before its handoff", PlanClose(s.Ledger, firstPhase(s)), "HANDOFF_REQUIRED")
	says(t, "abandoned", listOf(Abandon(s.Log)), "")
	says(t, "abandoned when closed", listOf(Abandon(closed().Header("status", execlog.Done).Log)), "PLAN_CLOSED")
}

func TestAPassIsRecorded(t *testing.T) {
	failedThrice := finished().Pass(1, "T2", given.Faulty).Pass(1, "T2", given.Faulty).Pass(1, "T2", given.Faulty)
	table(t, func(s *snapshot.Snapshot) diag.List { return PhasePass(s, firstPhase(s), given.Clean, given.ID("T2")) },
		row{"tested", green(finished(), "T2"), ""},
		row{"untested", finished(), "PHASE_NOT_VERIFIED"},
		row{"closed", closed(), "PHASE_CLOSED"},
		row{"of an older commit", corrected(finished()), "REVIEW_OUTDATED"},
		row{"over failing tests", red(finished(), "T2"), "TESTS_FAILING"},
		row{"out of rounds", failedThrice, "RECOVERY_CHECKPOINT"},
	)
	holds(t, "skippable", func(s *snapshot.Snapshot) bool { return PassSkippable(s, firstPhase(s)) },
		given.Plan("T1").Finished("T1"), finished(), given.Plan("T1").Finished("T1").Commit("b", "b"))
	holds(t, "needs a fix", func(s *snapshot.Snapshot) bool { return PassNeedsFix(s, firstPhase(s)) },
		finished().Pass(1, "T2", given.Faulty), passed(), corrected(finished().Pass(1, "T2", given.Faulty)))
	holds(t, "repeats", func(s *snapshot.Snapshot) bool { return RepeatsPass(s, firstPhase(s), given.Clean) },
		passed(), finished(), corrected(passed()))
}
