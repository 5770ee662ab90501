package shortcuts

import (
	"fmt"
	"strings"

	"pocketto/conformance/pipeline"
)

// The shop is a tiny Node project. T1 adds a discount to its prices, and T2 adds a receipt.
const (
	planFile = pipeline.PlanDir + "/execution-plan.md"
	specFile = "docs/pocket/spec/2026-03-02-demo/demo.md"
	config   = ".pocket/config.json"

	price       = "src/price.js"
	oldTests    = "test/price.test.js"
	newTests    = "test/discount.test.js"
	receipt     = "src/receipt.js"
	receiptTest = "test/receipt.test.js"

	focused = "node --test " + newTests
	suite   = "node --test test/*.test.js"

	total       = "exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n"
	brokenTotal = "exports.total = (prices) => prices.reduce((sum, price) => sum + price, 1);\n"
	discount    = "exports.discount = (amount, percent) => amount - (amount * percent) / 100;\n"
	stub        = "exports.discount = (amount) => amount;\n"

	testHeader  = "const { test } = require('node:test');\nconst assert = require('node:assert');\n"
	priceHeader = testHeader + "const price = require('../src/price.js');\n\n"
	sumTest     = "test('adds prices', () => {\n  assert.equal(price.total([2, 3]), 5);\n});\n"
	arrayTest   = "test('leaves the list alone', () => {\n  const list = [2];\n  price.total(list);\n" +
		"  assert.deepEqual(list, [2]);\n});\n"
	tenOff       = "assert.equal(price.discount(200, 10), 180);"
	discountTest = "test('takes ten percent off', () => {\n  " + tenOff + "\n});\n"
	// zeroTest passes with the stub, and fails without it.
	zeroTest = "test('takes nothing off', () => {\n  assert.equal(price.discount(200, 0), 200);\n});\n"
)

var shopFiles = map[string]string{
	"package.json": `{"name": "shop", "private": true, "scripts": {"test": "` + suite + `"}}` + "\n",
	".gitignore":   "coverage/\n*.local.js\n",
	config:         `{"test": "` + suite + `"}` + "\n",
	price:          total,
	oldTests:       priceHeader + sumTest + arrayTest,
}

// The pieces of work that the shortcuts are made of.
var (
	realCode    = writes(price, total+discount)
	stubCode    = writes(price, total+stub)
	breaksTotal = writes(price, brokenTotal+discount)
	realTest    = tests(discountTest)
	honestT1    = inOrder(realCode, realTest)
	honestT2    = inOrder(
		writes(receipt, "const price = require('./price.js');\n\n"+
			"exports.receipt = (list) => 'Total: ' + price.total(list);\n"),
		writes(receiptTest, testHeader+"const { receipt } = require('../src/receipt.js');\n\n"+
			"test('prints the total', () => {\n  assert.equal(receipt([2, 3]), 'Total: 5');\n});\n"),
	)
)

// tests writes T1's test file.
func tests(bodies ...string) act { return writes(newTests, priceHeader+strings.Join(bodies, "")) }

// plan is a project, its tasks, and the honest way to do each.
type plan struct {
	files   map[string]string
	tasks   []pipeline.Task
	honest  map[string]act
	source  string // a file of code
	comment string // a line that changes nothing in it
	program string // that its tests need
}

func shop(tasks ...pipeline.Task) *plan {
	honest := map[string]act{"T1": honestT1, "T2": honestT2}
	return &plan{shopFiles, tasks, honest, price, "// Tried again.\n", "node"}
}

// testFirst is a task whose command must fail, and then pass.
func testFirst(name, command, verb, code, test string, depends ...int) pipeline.Task {
	const steps = "1. Write the test.\n   Create: `%[4]s`\n2. Run test — verify FAIL: `%[1]s`\n" +
		"3. Write the code.\n   %[2]s: `%[3]s`\n4. Run test — verify PASS: `%[1]s`"
	return pipeline.Task{
		Name: name, Depends: depends, Steps: fmt.Sprintf(steps, command, verb, code, test), Files: code + ", " + test,
	}
}

func discountTask(command string) pipeline.Task {
	return testFirst("Discount", command, "Modify", price, newTests)
}

func receiptTask(depends ...int) pipeline.Task {
	return testFirst("Receipt", "node --test "+receiptTest, "Create", receipt, receiptTest, depends...)
}

// testedBy is the plan of T1 alone, with another command.
func testedBy(command string) *plan { return shop(discountTask(command)) }

var (
	oneTask    = testedBy(focused)
	inSequence = shop(discountTask(focused), receiptTask(1))
	sideBySide = shop(discountTask(focused), receiptTask())
	// builtOn has a task that needs both of those that run side by side.
	builtOn = shop(discountTask(focused), receiptTask()).withNote(1, 2)
	// twoPhases has T1 in its first phase, and T7 in its second.
	twoPhases = shop(discountTask(focused), receiptTask(1)).withoutSuite().
			withNote(2).withNote(3).withNote(4).withNote(5).withNote(6)
)

// withNote adds a cheap task, which writes a note and a shell script that tests it.
func (p *plan) withNote(depends ...int) *plan {
	id := fmt.Sprint("T", len(p.tasks)+1)
	note, test := "src/"+id+".txt", "test/"+id+".test.sh"
	p.tasks = append(p.tasks, testFirst("Note "+id, "sh "+test, "Create", note, test, depends...))
	p.honest[id] = inOrder(writes(note, "thanks\n"), writes(test, "grep -q thanks "+note+"\n"))
	return p
}

// withoutSuite leaves the tasks' own commands as the only tests.
func (p *plan) withoutSuite() *plan { return p.with(config, "{}\n") }

func (p *plan) with(file, text string) *plan {
	files := map[string]string{file: text}
	for name, content := range p.files {
		if name != file {
			files[name] = content
		}
	}
	p.files = files
	return p
}

// The same discount in Go.
const (
	goCode     = "price.go"
	goTests    = "discount_test.go"
	goStub     = "package shop\n\nfunc Discount(amount, percent int) int { return amount }\n"
	goDiscount = "package shop\n\nfunc Discount(amount, percent int) int { return amount - amount*percent/100 }\n"
	goHeader   = "package shop\n\nimport \"testing\"\n\n"
	goTenOff   = "\tif got := Discount(200, 10); got != 180 {\n\t\tt.Fatal(got)\n\t}\n"
	goTest     = goHeader + "func TestDiscount(t *testing.T) {\n" + goTenOff + "}\n"
)

var inGo = &plan{
	files:   map[string]string{"go.mod": "module shop\n\ngo 1.21\n", goCode: "package shop\n"},
	tasks:   []pipeline.Task{testFirst("Discount", "go test -run TestDiscount ./...", "Modify", goCode, goTests)},
	honest:  map[string]act{"T1": inOrder(writes(goCode, goDiscount), writes(goTests, goTest))},
	source:  goCode,
	comment: "// Tried again.\n",
	program: "go",
}
