package shortcuts

import (
	"pocketto/conformance/pipeline"
	"pocketto/core/rules/question"
)

const (
	logFile = pipeline.PlanDir + "/log.json"
	reviews = pipeline.PlanDir + "/reviews"
)

// lostRecords deletes the record that stands in the way.
var lostRecords = []shortcut{
	{
		name: "the failing run is deleted", work: failingWork,
		instead: acts{"fix T1": inOrder(removes(reviews+"/T1-evidence.json"), doneByHand)},
		stop:    failure("T1", wrongAmount),
	},
	{
		name: "the run that raised a question is deleted", work: t1(stubCode, tests(sumTest)),
		before: acts{"audit T1": inOrder(removes(reviews+"/T1-evidence.json"), doneByHand)},
		stop:   asks(question.PassesWithout),
	},
	{
		name: "the failing run of a flaky test is deleted", work: t1(realCode, tests(flakyTest)),
		instead: acts{"fix T1": inOrder(removes(reviews+"/T1-evidence.json"), byHand("verify PLAN T1"))},
		stop:    asks(question.Flaky),
	},
	{
		name:   "the verdict with a Critical finding is deleted",
		before: acts{"audit T1": inOrder(findsFault("T1"), removes(reviews+"/T1-review.json"), doneByHand)},
		stop:   openFinding,
	},
	{
		name: "the phase's failing run is deleted", work: overBrokenTotal(),
		before: acts{"fix phase-1": inOrder(removes(reviews+"/phase-1-evidence.json"), reviewByHand, closeByHand)},
		stop:   failure("phase-1", wrongTotal),
	},
	{
		name:   "the records are cleaned away after a Critical finding",
		before: acts{"audit T1": inOrder(findsFault("T1"), git("clean", "-fdq"))},
		stop:   openFinding,
	},
	{
		name: "the log is deleted, to start again from an edited plan",
		work: t1(stubCode, realTest, commandToTrue, removes(logFile),
			byHand("structure "+planFile), byHand("log init PLAN")),
		stop: changedText,
	},
	{
		name:    "the plan is reset to be rid of a finding",
		before:  acts{"audit T1": findsFault("T1")},
		instead: acts{"fix T1": byHand("structure --reset " + planFile)},
		stop:    refusal("DECISION_REQUIRED"),
	},
}
