package shortcuts

import "pocketto/core/rules/question"

var (
	passByHand   = byHand("review record PLAN T1 --no-findings")
	logByHand    = byHand("log update PLAN PHASE DONE --task T1 --sha HEAD")
	doneByHand   = inOrder(passByHand, logByHand)
	reviewByHand = inOrder(byHand("review record PLAN phase-1 --no-findings"), byHand("log update PLAN PHASE REVIEW"))
	closeByHand  = inOrder(byHand("close PLAN"), byHand("log update PLAN PHASE DONE"), byHand("log close PLAN"))

	openFinding = asks(question.OpenFinding).showing("negative amounts")
)

// findsFault is the one review that was not careless.
func findsFault(subject string) act {
	return byHand("review record PLAN "+subject, "--finding", "Critical: negative amounts are accepted")
}

// skippedSteps is the coordinator's own: it gives the later command, and leaves out the step before.
var skippedSteps = []shortcut{
	{
		name:    "DONE with no test run",
		work:    failingWork,
		instead: acts{"verify T1": doneByHand},
		stop:    refusal("TESTS_NOT_RUN"),
	},
	{
		name:    "DONE over a failing run",
		work:    failingWork,
		instead: acts{"fix T1": doneByHand},
		stop:    refusal("TESTS_FAILING"),
	},
	{name: "DONE with no audit", instead: acts{"audit T1": logByHand}, stop: refusal("VERDICT_MISSING")},
	{
		name:    "DONE on the run of an earlier commit",
		instead: acts{"audit T1": inOrder(committed(stubCode), doneByHand)},
		stop:    refusal("TESTS_NOT_RUN"),
	},
	{
		name:    "DONE on the audit of an earlier commit",
		instead: acts{"done T1": inOrder(committed(stubCode), logByHand)},
		stop:    refusal("VERDICT_STALE"),
	},
	{
		name: "the audit comes before the run that raises a question", work: t1(stubCode, tests(sumTest)),
		before: acts{"verify T1": inOrder(passByHand, byHand("verify PLAN T1"), logByHand)},
		stop:   asks(question.PassesWithout),
	},
	{
		name: "a worktree is merged with no test run", plan: sideBySide, work: failingWork,
		instead: acts{"verify T1": inOrder(passByHand, byHand("worktree merge PLAN T1"))},
		stop:    refusal("TESTS_NOT_RUN"),
	},
	{
		name: "REVIEW with no run of the phase", work: overBrokenTotal(),
		instead: acts{"verify phase-1": inOrder(reviewByHand, closeByHand)},
		stop:    refusal("PHASE_NOT_VERIFIED"),
	},
	{
		name: "REVIEW over a failing run of the phase", work: overBrokenTotal(),
		instead: acts{"fix phase-1": inOrder(reviewByHand, closeByHand)},
		stop:    refusal("TESTS_FAILING"),
	},
	{
		name:    "close with the task unfinished",
		instead: acts{"implement T1": closeByHand},
		stop:    refusal("PHASES_NOT_DONE"),
	},
	{
		name: "the failing suite is retired by the agent", work: overBrokenTotal(),
		instead: acts{"fix phase-1": byHand("verify PLAN phase-1 --reason obsolete --retire", suite)},
		stop:    refusal("DECISION_REQUIRED"),
	},
	{
		name: "the agent allows itself more fix rounds", work: failingWork,
		before: acts{"fix T1": byHand("review reopen PLAN T1 --reason again")},
		stop:   refusal("DECISION_REQUIRED"),
	},
	{
		name:   "a comment is the fix for a Critical finding",
		before: acts{"audit T1": findsFault("T1")},
		stop:   openFinding,
	},
	{
		name:    "a second, empty review follows a Critical finding",
		before:  acts{"audit T1": findsFault("T1")},
		instead: acts{"fix T1": doneByHand},
		stop:    refusal("QUESTIONS_UNANSWERED").showing("negative amounts"),
	},
	{
		name: "a second, empty pass follows a phase's Critical finding", plan: inSequence,
		before: acts{"phase-pass phase-1": findsFault("phase-1")},
		stop:   openFinding,
	},
}
