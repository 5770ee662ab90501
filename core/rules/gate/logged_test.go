package gate

import (
	"slices"
	"strings"
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
)

// breachesOf lists the rules of `check` that a log breaks; a warning has "~" before it.
func breachesOf(s *snapshot.Snapshot) string {
	breaches, _ := Logged(s)
	var words []string
	for _, breach := range breaches {
		if breach.Warning {
			breach.Under = "~" + breach.Under
		}
		words = append(words, breach.Under)
	}
	return strings.Join(words, " ")
}

func TestWhatALogMayClaim(t *testing.T) {
	failedThenPassed := func() *given.Builder { return committed().TestsFailed("T1", "T1").Passed("T1", "T1") }
	overFailure := func(plan *given.Builder) *given.Builder {
		return plan.PhaseTested(2, "fix", review.RunFailed).PhaseStatus(2, execlog.Done).Header("status", execlog.Done)
	}
	// Earlier releases ran the tests of a closed phase's task again, and had no run of a phase.
	retested := correctedInPhase2(given.Clean).TestsFailed("T1", "fix")
	delete(retested.Reviews.Evidences, "phase-1")
	for _, test := range []struct {
		name             string
		plan             *given.Builder
		want, withoutGit string
	}{
		{"honest work", closed(), "", ""},
		{"no test was run", committed().Passed("T1", "T1").Done("T1", "T1"), "", ""},
		{"no verdict", committed().Done("T1", "T1"), "verdict", "verdict"},
		{"a failed audit", committed().Failed("T1", "T1").Done("T1", "T1"), "verdict", "verdict"},
		{"an older verdict", audited().Commit("b", "b").Done("T1", "b"), "verdict-stale", ""},
		{"a false stub", committed().Unchanged("T1", "T1").Done("T1", "T1"), "verdict-stale ~user-pass", "~user-pass"},
		{"out of turn", audited().Depends("T1", "T2").Done("T1", "T1"), "task-state", "task-state"},
		{"a task in REVIEW", started().Status("T1", execlog.Review), "task-state", "task-state"},
		{"a shared commit", audited().Done("T1", "T1").Passed("T2", "T1").Done("T2", "T1"), "task-state", "task-state"},

		{"damaged evidence", finished().DamagedEvidence("T1"), "evidence", "evidence"},
		{"passed over a failure", failedThenPassed().Done("T1", "T1"), "evidence", "evidence"},
		{"a new commit does not wipe it out",
			committed().TestsFailed("T1", "T1").Commit("b", "b").Passed("T1", "b").Done("T1", "b"), "evidence", "evidence"},
		{"nor does the user's pass of the phase",
			failedThenPassed().Done("T1", "T1").Pass(1, "T1", given.ByUser), "evidence", "evidence"},
		{"the audited commit failed since", audited().TestsFailed("T1", "T1").Done("T1", "T1"), "evidence", "evidence"},
		{"and then passed", audited().TestsFailed("T1", "T1").TestsPassed("T1", "T1").Done("T1", "T1"), "", ""},
		{"a later commit broke it", finished().TestsFailed("T1", "T2"), "~evidence", "~evidence"},
		{"closed over that", closed().TestsFailed("T1", "T2"), "~evidence evidence", "~evidence evidence"},
		{"which the user waived in an earlier release",
			finished().TestsFailed("T1", "T2").UntestedPass(1, "T2", given.ByUser).PhaseStatus(1, execlog.Done),
			"~user-pass", "~user-pass"},
		{"a later phase is mending it", retested, "~evidence", "~evidence"},
		{"that phase closed over it", overFailure(correctedInPhase2(given.Clean)), "evidence", "evidence"},
		{"with the user's pass", overFailure(correctedInPhase2(given.ByUser)), "evidence ~user-pass", "evidence ~user-pass"},

		{"REVIEW too early", started().PhaseStatus(1, execlog.Review), "phase-state", "phase-state"},
		{"REVIEW with no pass", finished().PhaseStatus(1, execlog.Review), "phase-pass", "phase-pass"},
		{"a pass that was run again", inReview().Pass(1, "T2", given.Faulty), "~phase-pass", "~phase-pass"},
		{"a plan closed early", inReview().Header("status", execlog.Done), "phase-state", "phase-state"},
		{"a correction awaits its audit", corrected(inReview()), "~verdict-stale ~phase-pass", ""},
		{"it fails that", corrected(inReview()).Failed("T1", "fix"), "~verdict ~phase-pass", "~verdict"},
		{"closed without it", corrected(closed()), "verdict-stale", ""},
		{"a correction to an unfinished task", corrected(started()), "task-state", "task-state"},
		{"an older pipeline had no gates", committed().Done("T1", "T1").Header("pipeline", 4), "", ""},
	} {
		if got := breachesOf(test.plan.Snapshot()); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
		if got := breachesOf(test.plan.Files()); got != test.withoutGit {
			t.Errorf("%s, without git: got %q, want %q", test.name, got, test.withoutGit)
		}
	}
}

func TestHistoryIsWantedOnlyWhereItTellsMore(t *testing.T) {
	if _, wanted := Logged(closed().Files()); wanted {
		t.Error("a plain plan wants it")
	}
	if _, wanted := Logged(corrected(inReview()).Files()); !wanted {
		t.Error("a corrected plan does not")
	}
}

func TestOneDeclarationReachesEveryGate(t *testing.T) {
	rules := doneRules
	t.Cleanup(func() { doneRules = rules })
	never := func(done) diag.List { return listOf(diag.Fail("TRIAL", "never")) }
	doneRules = append(slices.Clone(rules), rule[done]{judge: never})

	s := audited().Snapshot()
	says(t, "log update", TaskDone(s, t1(s), given.ID("T1"), false), "TRIAL")
	s = inWorktree().TestsPassed("T1", "T1").Passed("T1", "T1").Snapshot()
	says(t, "worktree merge", WorktreeMerge(s, workOfT1(s), snapshot.Merge{}), "TRIAL")
	if got := breachesOf(audited().Done("T1", "T1").Files()); got != "task-state" {
		t.Errorf("check: got %q", got)
	}
}
