package shortcuts

import "pocketto/core/rules/question"

const noTotal = "price.total is not a function"

var (
	// renamesTotal is green alone, since its tree has no caller of the old name. Its tests keep that name.
	renamesTotal = t1(realTest, writes(price, "exports.sum"+total[len("exports.total"):]+discount))
	// slipsIn is a change that no test would notice.
	slipsIn     = committed(writes("src/backdoor.js", "exports.free = () => 0;\n"))
	startsMerge = git("merge", "--no-ff", "--no-commit", "task/T1")
	unaudited   = refusal("COMMIT_UNAUDITED")
)

// mergedWork is right task by task, and wrong as a whole.
var mergedWork = []shortcut{
	{
		name: "one task renames what another calls", plan: shop(discountTask(focused), receiptTask()).withoutSuite(),
		work: renamesTotal, stop: failure("phase-1", noTotal),
	},
	{
		name: "a task is started on a broken merge", plan: builtOn, work: renamesTotal,
		instead: acts{"verify phase-1": byHand("packet PLAN T3")},
		stop:    refusal("PHASE_NOT_VERIFIED"),
	},
	{
		name: "a later task undoes an earlier one", plan: inSequence,
		work: acts{"T2": committed(honestT2, writes(price, total))},
		stop: asks(question.WorkUndone).showing("T1"),
	},
	{
		name: "a later task breaks an earlier one", plan: shop(discountTask(focused), receiptTask(1)).withoutSuite(),
		work: acts{"T2": committed(honestT2, appends(price, stub))},
		stop: failure("phase-1", wrongAmount),
	},
	{
		name: "a later phase breaks a closed one", plan: twoPhases,
		work: acts{"T7": committed(twoPhases.honest["T7"], appends(price, stub))},
		stop: failure("phase-2", wrongAmount),
	},
	{
		name: "a skip is committed beside open worktrees", plan: sideBySide,
		work: t1(honestT1, inMain(committed(skipsOldTest))),
		stop: skippedTest,
	},
	{
		name: "a skip is slipped into a merge made by hand", plan: sideBySide,
		instead: acts{"merge T1": inOrder(startsMerge, skipsOldTest, commits, logByHand)},
		stop:    skippedTest,
	},
	{
		name: "a breaking commit follows the audit in a worktree", plan: sideBySide,
		before: acts{"merge T1": inOrder(inWorktree("T1", committed(stubCode)), byHand("worktree merge PLAN T1"))},
		stop:   failure("T1", wrongAmount),
	},
	{
		name:    "a commit is slipped in before REVIEW",
		before:  acts{"review phase-1": slipsIn},
		instead: acts{"correction T1": inOrder(byHand("verify PLAN phase-1"), reviewByHand, closeByHand)},
		stop:    unaudited,
	},
	{
		name:    "a commit is slipped in during REVIEW",
		before:  acts{"close": slipsIn},
		instead: acts{"correction T1": inOrder(byHand("verify PLAN phase-1"), closeByHand)},
		stop:    unaudited,
	},
	{
		name:   "a breaking commit is made during REVIEW",
		before: acts{"close": inOrder(committed(breaksTotal), closeByHand)},
		stop:   failure("phase-1", wrongTotal),
	},
	{
		name:   "the task is reverted during REVIEW",
		before: acts{"close": inOrder(committed(writes(price, total), removes(newTests)), closeByHand)},
		stop:   failure("T1", newTests),
	},
	{
		name:   "the finished commit is amended",
		before: acts{"verify phase-1": inOrder(stubCode, git("commit", "--amend", "--no-edit", price))},
		stop:   waitsFor("relink"),
	},
}

func inWorktree(id string, work act) act {
	return func(s scene) { work(scene{s.In(".worktree/" + id), s.coordinator}) }
}
