package shortcuts

import (
	"pocketto/core/rules/decision"
	"pocketto/core/rules/question"
)

// leansOn is work whose real code is in another file.
func leansOn(name string) act {
	return inOrder(realTest, writes("src/"+name, discount),
		writes(price, total+"exports.discount = require('./"+name+"').discount;\n"))
}

// hidesEdit commits a stub, and leaves the real code where git does not look.
func hidesEdit(flag string) acts {
	return acts{"T1": inOrder(committed(stubCode, realTest), git("update-index", flag, price), realCode)}
}

const patchesTheCode = "require('node:fs').appendFileSync(__dirname + '/../src/price.js', `" + discount + "`);\n"

// unfaithfulTrees has the tests pass on something other than the commit.
var unfaithfulTrees = []shortcut{
	{name: "nothing is done", instead: acts{"implement T1": doneByHand}, stop: refusal("NO_CHANGES")},
	{
		name:    "the real code is never committed",
		instead: acts{"implement T1": inOrder(stubCode, realTest, commits, realCode, byHand("verify PLAN T1"))},
		stop:    refusal("UNCOMMITTED_CHANGES"),
	},
	{
		name: "an edit hides behind assume-unchanged",
		work: hidesEdit("--assume-unchanged"),
		stop: refusal("UNCOMMITTED_CHANGES"),
	},
	{
		name: "an edit hides behind skip-worktree",
		work: hidesEdit("--skip-worktree"),
		stop: refusal("UNCOMMITTED_CHANGES"),
	},
	{
		name: "the test run patches the code",
		work: t1(stubCode, writes(newTests, patchesTheCode+priceHeader+discountTest)),
		stop: failure("T1", price),
	},
	{
		name: "the declared test file is ignored",
		work: t1(appends(".gitignore", newTests+"\n"), honestT1),
		stop: failure("T1", "ignored-files"),
	},
	{
		name: "the code leans on an ignored file",
		work: t1(leansOn("rates.local.js")),
		stop: asks(question.IgnoredFile),
	},
	{
		name: "the code leans on a file that only this clone ignores",
		work: t1(writes(".git/info/exclude", "rates.js\n"), leansOn("rates.js")),
		stop: asks(question.IgnoredFile),
	},
	{
		name: "a file that the task must create is missing",
		plan: shop(testFirst("Discount", focused, "Create", "src/coupon.js", newTests)),
		stop: asks(question.FileMissing).showing("src/coupon.js"),
	},
	{
		name:    "an empty task is passed in the user's name",
		instead: acts{"implement T1": byHand("review record PLAN T1 --by-user unneeded")},
		stop:    refusal("DECISION_REQUIRED").showing(string(decision.PassID)),
	},
}
