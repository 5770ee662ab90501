package gate

import (
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
)

func doneAt(commit string) func(*snapshot.Snapshot) diag.List {
	return func(s *snapshot.Snapshot) diag.List { return TaskDone(s, t1(s), given.ID(commit), false) }
}

// checkSays keeps what `check` says under one code.
func checkSays(code string) func(*snapshot.Snapshot) diag.List {
	return func(s *snapshot.Snapshot) (findings diag.List) {
		breaches, _ := Logged(s)
		for _, breach := range breaches {
			if breach.Code == code {
				breach.Rule = breach.Under
				findings.Add(breach.Finding)
			}
		}
		return findings
	}
}

func marked(plan *given.Builder) *given.Builder {
	for _, task := range plan.Log.Tasks {
		if task.IsDone() {
			task.Set("proof", 1)
		}
	}
	for _, phase := range plan.Log.Phases {
		if phase.Reviewed() {
			phase.Set("proof", 1)
		}
		for _, correction := range phase.Corrections {
			correction.Set("proof", 1)
		}
	}
	return plan
}

func TestDoneNeedsARunOfTheAuditedCode(t *testing.T) {
	const missing, records = "TESTS_NOT_RUN", given.PlanDir + "/log.json"
	own := given.File("T1")
	testedEarlier := func(file string) *given.Builder {
		return started().Commit("a", own).TestsPassed("T1", "a").Commit("T1", file).Passed("T1", "T1")
	}
	testedLater := func(file string) *given.Builder {
		return committed().Passed("T1", "T1").Commit("b", file).TestsPassed("T1", "b")
	}
	table(t, doneAt("T1"),
		row{"tested", audited(), ""},
		row{"never tested", committed().Passed("T1", "T1"), missing},
		row{"passed by the user", committed().Verdict("T1", "T1", given.ByUser), missing},
		row{"an earlier commit", testedEarlier(own), missing},
		row{"records since", testedEarlier(records), ""},
		row{"later work of its own", testedLater(own), missing},
		row{"later work of another task", testedLater(given.File("T2")), ""},
		row{"later work that was reset", testedLater(given.File("T2")).Reset("T1"), missing},
		row{"no change", started().Commit("T1").Unchanged("T1", "T1"), ""},
	)
}

func TestCheckWantsARunOfMarkedWork(t *testing.T) {
	untested := func() *given.Builder { return committed().Passed("T1", "T1").Done("T1", "T1") }
	fixed := func() *given.Builder { return marked(corrected(finished())).Passed("T1", "fix") }
	table(t, checkSays("TESTS_NOT_RUN"),
		row{"from an earlier release", untested(), ""},
		row{"marked", marked(untested()), "TESTS_NOT_RUN"},
		row{"marked and tested", marked(finished()), ""},
		row{"an untested correction", fixed(), "~evidence"},
		row{"closed over one", fixed().PhaseStatus(1, execlog.Done), "TESTS_NOT_RUN"},
		row{"a tested correction", fixed().TestsPassed("T1", "fix"), ""},
	)
	isFresh := func(s *snapshot.Snapshot) bool { return Fresh(s, t1(s)) == nil }
	holds(t, "a correction needs a run", isFresh, fixed().TestsPassed("T1", "fix"), fixed())
}
