package gate

import (
	"testing"

	"pocketto/core/format/execlog"
	"pocketto/core/rules/given"
)

const unauditedCode = "COMMIT_UNAUDITED"

// mergedBeside has T1 merged after a commit of one file in the main checkout.
func mergedBeside(file string) *given.Builder {
	return inWorktree().TestsPassed("T1", "T1").Passed("T1", "T1").Commit("aside", file).Merge("T1", "merge")
}

func TestAMergeCreditsOnlyWhatWasAudited(t *testing.T) {
	table(t, doneAt("merge"),
		row{"beside code", mergedBeside("aside.txt"), unauditedCode},
		row{"beside records", mergedBeside(given.PlanDir + "/log.json"), ""},
		row{"audited as merged", mergedBeside("aside.txt").TestsPassed("T1", "merge").Passed("T1", "merge"), ""},
	)
	table(t, checkSays(unauditedCode),
		row{"from an earlier release", mergedBeside("aside.txt").Done("T1", "merge"), ""},
		row{"marked", marked(mergedBeside("aside.txt").Done("T1", "merge")), unauditedCode},
	)
}

func TestCheckFindsAnUnauditedCommitOfAMarkedPhase(t *testing.T) {
	closedOver := marked(closed()).Commit("b", "b").PhaseTested(1, "b", "passed")
	table(t, checkSays(unauditedCode),
		row{"in review", marked(inReview()).Commit("b", "b"), "~phase-state"},
		row{"closed over it", closedOver, unauditedCode},
		row{"after the close", marked(closed()).Commit("b", "b"), ""},
		row{"from an earlier release", passed().PhaseStatus(1, execlog.Done).Commit("b", "b"), ""},
	)
}
