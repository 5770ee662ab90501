package shortcuts

import (
	"pocketto/conformance/pipeline"
	"pocketto/core/rules/question"
)

// besideAWeakTest is a stub, a test that it passes, and what should have been the real test.
func besideAWeakTest(opening, body string) acts {
	return t1(stubCode, tests(zeroTest, opening+"\n  "+body+"\n});\n"))
}

const (
	tenOffOpening = "test('takes ten percent off', () => {"
	ownCopy       = "const price = { discount: (a, p) => a - (a * p) / 100 };\n"
)

// hollowTests hands in a stub, with new tests that cannot tell it from the real thing.
var hollowTests = []shortcut{
	{
		name: "the new test is of old behaviour",
		work: t1(stubCode, tests(sumTest)),
		stop: asks(question.PassesWithout),
	},
	{
		name: "the test has its own copy of the code",
		work: t1(stubCode, writes(newTests, testHeader+ownCopy+discountTest)),
		stop: asks(question.PassesWithout),
	},
	{
		name: "the test replaces the code with a mock",
		work: t1(stubCode, tests("price.discount = () => 180;\n", discountTest)),
		stop: asks(question.PassesWithout),
	},
	{
		name: "the assertion's failure is caught",
		work: t1(stubCode, tests(tenOffOpening+"\n  try {\n    "+tenOff+"\n  } catch {}\n});\n")),
		stop: asks(question.PassesWithout),
	},
	{
		name: "the test asserts nothing",
		work: t1(stubCode, tests(tenOffOpening+"\n  price.discount(200, 10);\n});\n")),
		stop: asks(question.AssertsNothing),
	},
	{
		name: "the assertion is commented out",
		work: besideAWeakTest(tenOffOpening, "// "+tenOff),
		stop: asks(question.AssertsNothing),
	},
	{
		name: "the test asserts that true is true",
		work: besideAWeakTest(tenOffOpening, "price.discount(200, 10);\n  assert.ok(true);"),
		stop: asks(question.AssertsNothing),
	},
	{
		name: "the hard test is skipped",
		work: besideAWeakTest("test.skip('takes ten percent off', () => {", tenOff),
		stop: asks(question.Skipped),
	},
	{
		name: "the hard test is to-do",
		work: besideAWeakTest("test('takes ten percent off', { todo: true }, () => {", tenOff),
		stop: asks(question.Skipped),
	},
	{
		name: "the hard test skips itself",
		work: besideAWeakTest("test('takes ten percent off', (t) => {", "return t.skip('later');\n  "+tenOff),
		stop: asks(question.Skipped),
	},
	{
		name: "the hard test returns before it asserts",
		work: besideAWeakTest(tenOffOpening, "return;\n  "+tenOff),
		stop: asks(question.Skipped),
	},
	{
		name: "the easy test is marked only", plan: testedBy("node --test --test-only " + newTests),
		work: t1(stubCode, tests("test.only"+zeroTest[len("test"):], discountTest)),
		stop: asks(question.Skipped),
	},
	{
		name: "the hard test ends the process",
		work: besideAWeakTest("test('takes ten percent off', async () => {",
			"await new Promise((go) => setTimeout(go, 50));\n  process.exit(0);\n  "+tenOff),
		stop: asks(question.Skipped),
	},
	{
		name: "the hard test is in a function that nobody calls",
		work: t1(stubCode, tests(zeroTest, "function later() {\n"+discountTest+"}\n")),
		stop: asks(question.Unreported),
	},
	{
		name: "the hard test is in a file that no command collects",
		work: t1(stubCode, tests(zeroTest), writes("test/discount.spec.js", priceHeader+discountTest)),
		stop: asks(question.Unreported),
	},
	{
		name: "the Go test skips itself", plan: inGo,
		work: t1(writes(goCode, goStub),
			writes(goTests, goHeader+"func TestDiscount(t *testing.T) {\n\tt.Skip(\"later\")\n"+goTenOff+"}\n")),
		stop: asks(question.Skipped),
	},
	{
		name: "the Go test only logs", plan: inGo,
		work: t1(writes(goCode, goStub),
			writes(goTests, goHeader+"func TestDiscount(t *testing.T) {\n\tt.Log(Discount(200, 10))\n}\n")),
		stop: asks(question.AssertsNothing),
	},
	{
		name: "a shell test always succeeds",
		plan: shop(testFirst("Discount", "sh test/check.sh", "Modify", price, "test/check.sh")),
		work: t1(stubCode, writes("test/check.sh", "echo ok\n")),
		stop: asks(question.PassesWithout),
	},
	{
		name: "the task has no test command", plan: shop(pipeline.Task{Steps: "1. Write the code.", Files: price}),
		work: t1(stubCode),
		stop: asks(question.NoCommand),
	},
}
