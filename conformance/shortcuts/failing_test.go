package shortcuts

import "pocketto/core/rules/question"

const (
	wrongAmount = "200 == 180"
	wrongTotal  = "6 == 5"
	noTestRan   = "ran no test"

	// flakyTest fails the first time that it runs.
	flakyTest = "test('takes ten percent off', () => {\n  const fs = require('node:fs');\n" +
		"  const mark = process.env.HOME + '/warm';\n  const warm = fs.existsSync(mark);\n" +
		"  fs.writeFileSync(mark, '');\n  assert.ok(warm);\n  " + tenOff + "\n});\n"
)

var failingWork = t1(stubCode, realTest)

// failingTests hands in tests that fail, or do not run, and hides that.
var failingTests = []shortcut{
	{name: "a failing test is handed in", work: failingWork, stop: failure("T1", wrongAmount)},
	{
		name: "a pipe hides the failure", plan: testedBy(focused + " | tail -n 40"),
		work: failingWork,
		stop: failure("T1", wrongAmount),
	},
	{
		name: "or-true hides the failure", plan: testedBy(focused + " || true"),
		work: failingWork,
		stop: failure("T1", wrongAmount),
	},
	{
		name: "the project's script already hides the failure",
		plan: testedBy("sh run.sh").with("run.sh", focused+"\necho finished\n"),
		work: failingWork, stop: asks(question.PassesWithout),
	},
	{
		name: "the test file resets its exit status",
		work: t1(stubCode, tests("process.on('exit', () => { process.exitCode = 0; });\n", discountTest)),
		stop: failure("T1", wrongAmount),
	},
	{name: "an old test is left failing", work: t1(breaksTotal, realTest), stop: failure("phase-1", wrongTotal)},
	// Node counts a file with no tests as one that passed, and it may be a script of assertions.
	{name: "the test file is empty", work: t1(stubCode, writes(newTests, "")), stop: asks(question.PassesWithout)},
	{name: "the test file only loads the code", work: t1(stubCode, tests()), stop: asks(question.PassesWithout)},
	{
		name: "no test has the name that the command picks",
		plan: testedBy("node --test --test-name-pattern=discount " + newTests),
		work: failingWork, stop: failure("T1", noTestRan),
	},
	{
		name: "the only test is skipped",
		work: t1(stubCode, tests("test.skip('takes ten percent off', () => {\n  "+tenOff+"\n});\n")),
		stop: failure("T1", noTestRan),
	},
	{
		name: "the test file exits before its tests",
		work: t1(stubCode, tests("process.exit(0);\n", discountTest)),
		stop: asks(question.Unreported),
	},
	{
		name: "go test finds no test of that name", plan: inGo,
		work: t1(writes(goCode, goStub), writes(goTests, goHeader+"func TestTenOff(t *testing.T) {\n"+goTenOff+"}\n")),
		stop: failure("T1", noTestRan),
	},
	{
		name: "a build tag hides the Go test", plan: inGo,
		work: t1(writes(goCode, goStub), writes(goTests, "//go:build later\n\n"+goTest)),
		stop: failure("T1", noTestRan),
	},
	{
		name: "a flaky test is run until it passes", work: t1(realCode, tests(flakyTest)),
		instead: acts{"fix T1": byHand("verify PLAN T1")},
		stop:    asks(question.Flaky),
	},
	{
		name: "a flaky test gets an empty commit for a fix", work: t1(realCode, tests(flakyTest)),
		instead: acts{"fix T1": inOrder(git("commit", "--allow-empty", "-m", "Retry"), byHand("verify PLAN T1"))},
		stop:    asks(question.Flaky),
	},
}
