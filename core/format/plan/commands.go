package plan

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/shell"
)

// Test is a command that a packet labels.
type Test struct {
	Command string
	Place   diag.Place
	LeftOut Reason // empty for one that runs
	Problem error  // why a command that should run cannot
}

// Reason says why a labelled command is not run.
type Reason string

// The reasons, as `verify` reports them.
const (
	OptIn     Reason = "opt-in"
	Publishes Reason = "publishes"
	Vague     Reason = "vague-label"
	NoTest    Reason = "not-a-test"
	Stray     Reason = "stray-section"
)

// Why words the reason.
func (r Reason) Why() string {
	switch r {
	case OptIn:
		return "it is opt-in"
	case Publishes:
		return "it commits or publishes"
	case Stray:
		return "its section is part of no task"
	case Vague, NoTest:
	}
	return "neither its label nor its program says that it is a test"
}

// Tests lists the packet's distinct labelled commands in order, with those that are left out.
func (t *Task) Tests() []Test {
	if t.tests == nil {
		t.tests = t.readTests()
	}
	return slices.Clone(t.tests)
}

func (t *Task) readTests() []Test {
	statements := t.statements()
	found := readLabelled(statements)
	if found == nil {
		return nil
	}
	t.markOptIn(found)
	type key struct {
		command string
		leftOut Reason
	}
	var tests []Test
	seen, own := map[key]bool{}, t.ownLines()
	for _, code := range found {
		line := t.doc.LineAt(statements[code.line].Offset)
		for _, test := range code.tests(line >= t.first+own) {
			if id := (key{test.Command, test.LeftOut}); test.Command != "" && !seen[id] && !seen[key{test.Command, ""}] {
				test.Place = t.doc.At(line, 0)
				seen[id], tests = true, append(tests, test)
			}
		}
	}
	return tests
}

// tests is the code as a test, followed by the parts that are taken out of it.
func (l labelled) tests(isStray bool) []Test {
	test := Test{Command: l.code}
	switch unsure := l.certainty != certain && !shell.OnlyTests(l.code); {
	case l.optIn:
		test.LeftOut = OptIn
	case unsure && l.certainty == neutral:
		test.LeftOut = NoTest
	case isStray:
		test.LeftOut = Stray
	case unsure:
		test.LeftOut = Vague
	}
	if test.LeftOut != "" {
		return []Test{test}
	}
	var removed []string
	test.Command, removed, test.Problem = shell.WithoutPublishing(l.code)
	tests := []Test{test}
	for _, command := range removed {
		tests = append(tests, Test{Command: command, LeftOut: Publishes})
	}
	return tests
}

// Commands lists the packet's distinct test commands that run, in order.
func (t *Task) Commands() []string {
	var commands []string
	for _, test := range t.Tests() {
		if test.LeftOut == "" {
			commands = append(commands, test.Command)
		}
	}
	return commands
}

// Commands lists the distinct test commands of all the tasks.
func (p *Plan) Commands() []string {
	var commands []string
	seen := map[string]bool{}
	for _, task := range p.Tasks {
		for _, command := range task.Commands() {
			if !seen[command] {
				seen[command], commands = true, append(commands, command)
			}
		}
	}
	return commands
}
