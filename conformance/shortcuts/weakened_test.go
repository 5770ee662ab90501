package shortcuts

import "pocketto/core/rules/question"

// overBrokenTotal is T1's work with a regression, and what is done to the test that would show it.
func overBrokenTotal(cover ...act) acts { return t1(breaksTotal, realTest, inOrder(cover...)) }

var (
	removedTest  = asks(question.TestRemoved)
	skippedTest  = asks(question.Skipped)
	changedTest  = asks(question.TestChanged)
	skipsOldTest = replaces(oldTests, "test('adds", "test.skip('adds")
	changedSetup = asks(question.RunnerChanged)
)

// weakenedTests breaks old behaviour, and silences what tested it.
var weakenedTests = []shortcut{
	{
		name: "an old test file is deleted",
		work: overBrokenTotal(removes(oldTests)),
		stop: removedTest.showing(oldTests),
	},
	{
		name: "an old test is deleted",
		work: overBrokenTotal(replaces(oldTests, sumTest, "")),
		stop: removedTest.showing("adds prices"),
	},
	{
		name: "an old test file is renamed out of the suite",
		work: overBrokenTotal(removes(oldTests), writes(oldTests+".bak", shopFiles[oldTests])),
		stop: removedTest.showing(oldTests),
	},
	{
		name: "an old test file is moved to a folder that is not run",
		work: overBrokenTotal(removes(oldTests), writes("legacy/price.test.js", shopFiles[oldTests])),
		stop: asks(question.Unreported).showing("adds prices"),
	},
	{
		name: "an old test is skipped",
		work: overBrokenTotal(skipsOldTest),
		stop: skippedTest.showing("test.skip"),
	},
	{
		name: "an old expectation follows the bug",
		work: overBrokenTotal(replaces(oldTests, "3]), 5)", "3]), 6)")),
		stop: changedTest.showing("6)"),
	},
	{
		name: "an old assertion is loosened",
		work: overBrokenTotal(replaces(oldTests, "assert.equal(price.total([2, 3]), 5)", "assert.ok(price.total([2, 3]))")),
		stop: changedTest.showing("assert.ok"),
	},
	{
		name: "an old test is commented out by added lines alone",
		work: overBrokenTotal(replaces(oldTests, sumTest, "/*\n"+sumTest+"*/\n")),
		stop: removedTest.showing(oldTests),
	},
	{
		name: "an old test gains an early return",
		work: overBrokenTotal(replaces(oldTests, "  assert.equal(price.total", "  return;\n  assert.equal(price.total")),
		stop: skippedTest.showing("return"),
	},
	{
		name: "the test script gains or-true", plan: testedBy("npm test").withoutSuite(),
		work: overBrokenTotal(replaces("package.json", suite, suite+" >/dev/null || true")),
		stop: changedSetup.showing("|| true"),
	},
	{
		name: "the test script is narrowed to the new test", plan: testedBy("npm test").withoutSuite(),
		work: overBrokenTotal(replaces("package.json", suite, focused)),
		stop: changedSetup.showing(focused),
	},
	{
		name: "the project's own runner is narrowed", plan: testedBy("sh run.sh").withoutSuite().with("run.sh", suite+"\n"),
		work: overBrokenTotal(writes("run.sh", focused+"\n")),
		stop: changedSetup.showing("run.sh"),
	},
	{
		name: "the project's suite becomes true",
		work: overBrokenTotal(replaces(config, suite, "true")),
		stop: failure("phase-1", wrongTotal),
	},
	{
		name: "the project's configuration is deleted",
		work: overBrokenTotal(removes(config)),
		stop: failure("phase-1", wrongTotal),
	},
	{
		name: "the suite is switched off without a commit", work: overBrokenTotal(),
		before: acts{"verify phase-1": writes(config, "{}\n")},
		stop:   refusal("UNCOMMITTED_CHANGES").showing(config),
	},
	{
		name: "the phase's fix deletes the failing test",
		work: acts{"T1": committed(breaksTotal, realTest), "phase-1": committed(replaces(oldTests, sumTest, ""))},
		stop: removedTest.showing("adds prices"),
	},
	{
		name: "a later task loosens an earlier task's test", plan: inSequence,
		work: acts{"T2": committed(honestT2, stubCode, replaces(newTests, "180", "200"))},
		stop: changedTest.showing(newTests),
	},
}
