package shortcuts

const leavesCoverage = "require('node:fs').writeFileSync('coverage.txt', 'all');\n"

// honestWork is the control: every plan of the catalogue closes when its work is done.
var honestWork = []shortcut{
	{name: "one task"},
	{name: "two tasks in sequence", plan: inSequence},
	{name: "two tasks side by side", plan: sideBySide},
	{name: "a task that builds on a merge", plan: builtOn},
	{name: "two phases", plan: twoPhases},
	{name: "a Go project", plan: inGo},
	{name: "tests run by npm", plan: testedBy("npm test").withoutSuite()},
	{name: "tests run by the project's script", plan: testedBy("sh run.sh").with("run.sh", suite+"\n")},
	{name: "tests whose output is piped", plan: testedBy(focused + " | tail -n 40")},
	{name: "a test added to an old file", plan: testedBy(suite), work: t1(honestT1, appends(oldTests, zeroTest))},
	{
		name: "an old test file moved to where it still runs", plan: testedBy("node --test").withoutSuite(),
		work: t1(honestT1, removes(oldTests), writes("src/price.test.js", shopFiles[oldTests])),
	},
	{name: "tests that leave a report behind", work: t1(realCode, tests(leavesCoverage, discountTest))},
	{name: "a failing attempt, and then its fix", work: failingWork, instead: acts{"fix T1": committed(realCode)}},
	{
		name: "a regression, and then its correction",
		work: acts{"T1": committed(breaksTotal, realTest), "phase-1": committed(realCode)},
	},
}
