package gate

import (
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
)

func TestATaskIsDoneAtHead(t *testing.T) {
	table(t, func(s *snapshot.Snapshot) diag.List { return TaskDone(s, t1(s), "HEAD", false) },
		row{"audited", audited(), ""},
		row{"merged", inWorktree().TestsPassed("T1", "T1").Passed("T1", "T1").Merge("T1", "merge"), ""},
		row{"again", audited().Done("T1", "T1"), ""},
		row{"at another commit", finished(), "DONE_SHA_FIXED"},
		row{"no verdict", committed(), "VERDICT_MISSING"},
		row{"a damaged verdict", audited().DamagedVerdict("T1"), "VERDICT_INVALID"},
		row{"a failed audit", audited().Failed("T1", "T1"), "VERDICT_NOT_PASSING"},
		row{"a commit since", audited().Commit("b", "b"), "VERDICT_STALE"},
		row{"failed tests", audited().TestsFailed("T1", "T1"), "TESTS_FAILING"},
		row{"damaged evidence", audited().DamagedEvidence("T1"), "EVIDENCE_INVALID"},
		row{"a false stub", committed().Unchanged("T1", "T1"), "VERDICT_INVALID"},
		row{"another's commit", started().Finished("T2").TestsPassed("T1", "T2").Passed("T1", "T2"), "DUPLICATE_DONE_SHA"},
		row{"the baseline", started().Unchanged("T1", given.Baseline), "DUPLICATE_DONE_SHA"},
		row{"before its dependency", audited().Depends("T1", "T2"), "DEPENDENCY_NOT_DONE"},
		row{"before its phase", given.Plan("T2", "T1").Audited("T1"), "EARLIER_PHASE_NOT_DONE"},
		row{"in a closed plan", audited().Header("status", execlog.Done), "PLAN_CLOSED"},
	)
}

func TestTheCommitOfADoneTask(t *testing.T) {
	s := audited().Reset(given.Baseline).Snapshot()
	says(t, "none", TaskDone(s, t1(s), "", false), "SHA_REQUIRED")
	says(t, "unknown", TaskDone(s, t1(s), "nowhere", false), "UNKNOWN_SHA")
	says(t, "left behind", TaskDone(s, t1(s), given.ID("T1"), false), "SHA_NOT_ANCESTOR")
	s = started().Unchanged("T1", given.Baseline).Snapshot()
	says(t, "shared by consent", TaskDone(s, t1(s), "HEAD", true), "")
	holds(t, "Borrowed", func(s *snapshot.Snapshot) bool { return Borrowed(s, t1(s), s.History.Head) },
		finished(), audited())
}

func TestOtherMovesOfATask(t *testing.T) {
	table(t, func(s *snapshot.Snapshot) diag.List { return TaskStatus(s.Ledger, t1(s), execlog.Blocked) },
		row{"waiting", started(), ""},
		row{"done", finished(), "INVALID_TASK_TRANSITION"},
		row{"in a closed plan", started().Header("status", execlog.Done), "PLAN_CLOSED"},
	)
	s := started().Snapshot()
	says(t, "to REVIEW", TaskStatus(s.Ledger, t1(s), execlog.Review), "INVALID_TASK_TRANSITION")
}

func TestADoneTaskNeedsAnotherAudit(t *testing.T) {
	table(t, func(s *snapshot.Snapshot) diag.List { return listOf(Fresh(s, t1(s))) },
		row{"untouched", finished(), ""},
		row{"corrected", corrected(finished()), "VERDICT_STALE"},
		row{"and audited", corrected(finished()).Passed("T1", "fix"), ""},
		row{"and failed", corrected(finished()).Failed("T1", "fix"), "VERDICT_NOT_PASSING"},
	)
}

func TestHeadIsACorrection(t *testing.T) {
	fixed := func(plan *given.Builder, file string) *given.Builder { return plan.Commit("fix", file) }
	table(t, func(s *snapshot.Snapshot) diag.List { return Correction(s, firstPhase(s), "HEAD", t1(s)) },
		row{"a fix", fixed(finished(), "any"), ""},
		row{"a task's commit", finished(), "INVALID_CORRECTION"},
		row{"the baseline", started(), "INVALID_CORRECTION"},
		row{"with the log", fixed(finished(), given.PlanDir+"/"+execlog.File), "INVALID_CORRECTION"},
		row{"of an unfinished task", committed(), "INVALID_CORRECTION"},
		row{"in a closed phase", fixed(closed(), "any"), "PHASE_NOT_OPEN"},
	)
	table(t, func(s *snapshot.Snapshot) diag.List { return Correction(s, firstPhase(s), "HEAD", nil) },
		row{"of a task's file", fixed(finished(), given.File("T1")), ""},
		row{"of nobody's", fixed(finished(), "any"), "CORRECTION_OWNER_REQUIRED"},
	)
	holds(t, "recorded", func(s *snapshot.Snapshot) bool { return RecordedCorrection(s, s.History.Head) != nil },
		corrected(finished()), finished())
}

func TestRelinking(t *testing.T) {
	s := finished().Reset(given.Baseline).Commit("squash", given.File("T1")).Snapshot()
	says(t, "to HEAD", Relinking(s, "HEAD", "T1"), "")
	says(t, "of no task, to a lost commit", Relinking(s, given.ID("T1"), "T9"), "UNKNOWN_TASK SHA_NOT_ANCESTOR")
	says(t, "lost", listOf(LostCommits(s, history.Records(s.Log))), "COMMITS_NOT_IN_HISTORY")

	successor := history.Successor{Record: history.PhaseRecords(firstPhase(s))[0], Files: []string{given.File("T1")}}
	says(t, "unmatched", listOf(Unmatched(s, []history.Successor{successor})), "RELINK_NEEDS_DECISION")
	successor.Commit = given.ID("squash")
	says(t, "a new commit", listOf(Succeeds(s, successor)), "")
	successor.Commit = given.ID(given.Baseline)
	says(t, "the baseline", listOf(Succeeds(s, successor)), "RELINK_BEFORE_PLAN")
}
