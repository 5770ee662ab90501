package gate

import (
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
)

// green records a passing run of the open phase, as `verify` would.
func green(plan *given.Builder, commit string) *given.Builder {
	s := plan.Snapshot()
	phase := s.Log.Open()
	evidence, run := s.PhaseEvidence(phase), review.NewRun{Commit: given.ID(commit), Status: review.RunPassed}
	evidence.Object = evidence.WithPhaseRun(phase.Key(), run, Demand(s, phase))
	plan.Reviews.Evidences[phase.Key()] = evidence
	return plan
}

func red(plan *given.Builder, commit string) *given.Builder {
	return plan.PhaseTested(1, commit, review.RunFailed)
}

func proven(plan *given.Builder) *given.Builder {
	plan.Log.Phases[0].Set("proof", 1)
	return plan
}

func TestAPhaseRunStands(t *testing.T) {
	tested := func() *given.Builder { return green(finished(), "T2") }
	unchanged := green(given.Plan("T1"), given.Baseline).Unchanged("T1", given.Baseline).Done("T1", given.Baseline)
	table(t, func(s *snapshot.Snapshot) diag.List { return listOf(PhaseGreen(s, firstPhase(s))) },
		row{"never run", finished(), "PHASE_NOT_VERIFIED"},
		row{"passed", tested(), ""},
		row{"no command", finished().PhaseTested(1, "T2", review.NoCommand), ""},
		row{"records since", tested().Commit("b", given.PlanDir+"/log.json"), ""},
		row{"code since", tested().Commit("b", "b"), "PHASE_NOT_VERIFIED"},
		row{"of code that was taken back", green(finished().Commit("b", "b"), "b").Reset("T2"), "PHASE_NOT_VERIFIED"},
		row{"before a task brought its command", unchanged, "PHASE_NOT_VERIFIED"},
		row{"failed since", red(tested(), "T2"), "TESTS_FAILING"},
		row{"a task failed since", tested().TestsFailed("T1", "T2"), "PHASE_NOT_VERIFIED"},
		row{"a task failed before", green(finished().TestsFailed("T1", "T2"), "T2"), ""},
	)
}

func TestWorkWaitsForTheMergedCode(t *testing.T) {
	merged := func() *given.Builder {
		plan := given.Plan("T1 T2 T3").Worktree("T2").Worktree("T1").CommitIn("T1", "a", given.File("T1"))
		return plan.TestsPassed("T1", "a").Passed("T1", "a").Commit("b", "b").Merge("T1", "m").Done("T1", "m")
	}
	opening := func(id string) func(*snapshot.Snapshot) diag.List {
		return func(s *snapshot.Snapshot) diag.List { return WorktreeOpen(s, s.Log.Task(id)) }
	}
	table(t, opening("T3"),
		row{"untested", merged(), "PHASE_NOT_VERIFIED"},
		row{"tested before the merge", green(merged(), "b"), "PHASE_NOT_VERIFIED"},
		row{"tested", green(merged(), "m"), ""},
		row{"and built on", green(merged(), "m").Commit("c", "c"), ""},
		row{"a commit does not clear a failure", red(merged(), "m").Commit("c", "c"), "TESTS_FAILING"},
	)
	table(t, opening("T2"),
		row{"under way beside it", merged(), ""},
		row{"under way, and needs it", merged().Depends("T2", "T1"), "PHASE_NOT_VERIFIED"},
	)
}

func TestWhatALogMayClaimOfAPhaseRun(t *testing.T) {
	untested := func(status string) *given.Builder {
		return finished().UntestedPass(1, "T2", given.Clean).PhaseStatus(1, status)
	}
	for name, test := range map[string]struct {
		plan *given.Builder
		want string
	}{
		"closed green":                 {proven(closed()), ""},
		"closed by an earlier release": {untested(execlog.Done), ""},
		"closed with no run":           {proven(untested(execlog.Done)), "evidence"},
		"in REVIEW with no run":        {proven(untested(execlog.Review)), "evidence"},
		"closed red":                   {red(proven(closed()), "T2"), "evidence"},
		"red since REVIEW":             {red(proven(inReview()), "T2"), "~evidence"},
		"closed on an early run":       {proven(untested(execlog.Done)).PhaseTested(1, "T1", review.RunPassed), "evidence"},
	} {
		if got := breachesOf(test.plan.Snapshot()); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	table(t, openPhaseTo(execlog.Done),
		row{"in REVIEW by an earlier release", untested(execlog.Review), ""},
		row{"by this one", proven(untested(execlog.Review)), "PHASE_NOT_VERIFIED"},
	)
}
