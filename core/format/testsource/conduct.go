package testsource

// What a statement does to a test: whether it can fail it, or keeps it from running to its end.

import (
	"slices"
	"strings"
)

func isAssertion(word string) bool {
	lower := strings.ToLower(word)
	return isWordByte(word[0]) && (strings.Contains(lower, "assert") || strings.HasPrefix(lower, "expect"))
}

// canFail knows the words with which tests fail, and those that name a helper which checks.
func canFail(word string) bool {
	const failures = "throw raise raises warns panic should_panic unreachable unwrap unwrap_err rejects throws ok"
	lower := strings.ToLower(word)
	startsIt := func(prefix string) bool { return strings.HasPrefix(lower, prefix) }
	isHelper := slices.ContainsFunc([]string{"check", "verify", "must", "should", "ensure", "fail", "fatal"}, startsIt)
	isMatcher := strings.HasSuffix(strings.TrimSuffix(lower, "s"), "equal") || among(lower, "match snapshot")
	isKnown := isAssertion(word) || among(word, failures)
	return isWordByte(word[0]) && (isKnown || isHelper || isMatcher)
}

func (f *File) asserts(statement Statement) bool {
	ts := statement.tokens
	if arrow := slices.IndexFunc(ts, func(t token) bool { return t.text == ">" }); among(ts.at(0), "test it") {
		ts = ts[arrow+1:] // a test's body may be one expression
	}
	if ts.assertsConstant() {
		return false
	}
	for i, t := range ts {
		handsOnTest := t.text == "t" && among(ts.at(i-1), "( ,") && among(ts.at(i+1), ", )") && ts.at(i+2) != "="
		isMethod := ts.at(i-1) == "." && ts.at(i-2) != "fmt" && ts.at(i+2) != ")"
		reportsError := isMethod && among(t.text, "Error Errorf is true false")
		propagates := f.Language == Rust && t.text == "?"
		// A name that is only declared checks nothing, and nor does a test's own.
		isUsed := among(ts.at(i+1), "( . ! ]") && !among(ts.at(i-1), "def fn func")
		callsCheck := isUsed && (canFail(t.text) || f.helpers[t.text])
		failsItself := reportsError || propagates || among(t.text, "assert raise throw")
		if handsOnTest || callsCheck || failsItself {
			return true
		}
	}
	return false
}

// assertsConstant knows `assert True`, `expect(1).toBe(1)` and `assert.equal(x, x)`.
func (ts tokens) assertsConstant() bool {
	isMethod := ts.at(0) == "self" && strings.HasPrefix(ts.at(2), "assert")
	if !isMethod && !among(ts.at(0), "assert expect assert_eq assert_ne require") {
		return false
	}
	var operands []string
	literals := 0
	for i := 1; i < len(ts); i++ {
		switch word := ts.at(i); {
		case among(strings.ToLower(word), "fail false") && i <= 3, strings.Contains(word, "${"), word == "[":
			return false
		case ts[i].isString(), word[0] >= '0' && word[0] <= '9', among(word, "true True false False null None nil"):
			literals++
		case !isWordByte(word[0]), ts.at(i-1) == ".", among(word, "not is t"):
		case among(ts.at(i+1), ". ("):
			return false
		default:
			operands = append(operands, word)
		}
	}
	return operands == nil || literals == 0 && len(operands) == 2 && operands[0] == operands[1]
}

// findHelpers credits an assertion outside the tests to the function that was declared last.
func (f *File) findHelpers() {
	function := ""
	for _, statement := range f.Support {
		ts := statement.tokens
		for i, t := range ts {
			isArrow := t.text == "const" && ts.at(i+2) == "=" && among(ts.at(i+3), "( async function")
			if isArrow || among(t.text, "func function def fn") && ts.at(i+1) != "(" {
				function = ts.at(i + 1)
				break
			}
		}
		f.helpers[function] = f.helpers[function] || f.asserts(statement)
	}
}

// Asserts reports whether anything in a test can fail it, short of a crash.
func (f *File) Asserts(test Test) bool { return slices.ContainsFunc(test.Statements, f.asserts) }

// IsInert reports a shell script in which no command can fail.
func (f *File) IsInert() bool {
	acts := func(statement Statement) bool {
		command, _, _ := strings.Cut(statement.Key, " ")
		isAlone := !strings.ContainsAny(statement.Key, "|&;`(")
		return statement.Key != "exit 0" && (!isAlone || !among(command, "true : echo printf set"))
	}
	return f.Language == Shell && !slices.ContainsFunc(f.Support, acts)
}

// Escapes lists the statements that skip a test, or leave it before it has asserted anything.
func (f *File) Escapes(test Test) (escapes []Statement) {
	asserted := false
	for _, statement := range test.Statements {
		asserted = asserted || f.asserts(statement)
		leavesEarly := !asserted && (statement.Key == "return" || strings.HasSuffix(statement.Key, " return"))
		if leavesEarly || statement.tokens.skips() || statement.tokens.exits() {
			escapes = append(escapes, statement)
		}
	}
	return escapes
}

// Switches lists the statements outside the tests that keep some from running, or from failing.
func (f *File) Switches() (switches []Statement) {
	const hooks = "pytest_collection_modifyitems pytest_ignore_collect pytest_runtest_makereport pytest_sessionfinish"
	for i, statement := range f.Support {
		ts, key := statement.tokens, statement.Key
		endsScript := among(key, "exit return") || strings.HasSuffix(key, "exit 0") && !strings.Contains(key, "&&")
		endsEarly := endsScript && i+1 < len(f.Support)
		inShell := f.Language == Shell && (endsEarly || key == "set +e" || key == "skip")
		inPytest := strings.HasPrefix(key, "collect_ignore") || ts.at(0) == "def" && among(ts.at(1), hooks)
		isBuiltOut := strings.HasPrefix(key, "//go:build")
		inAny := ts.skips() || ts.exits()
		if inShell || inPytest || isBuiltOut || inAny {
			switches = append(switches, statement)
		}
	}
	return switches
}

// Swallows reports a statement that can hide the failure of those around it.
func (s Statement) Swallows() bool {
	return among(s.tokens.at(0), "catch except") || s.Key == "if false" || s.Key == "if False :"
}

func (ts tokens) skips() bool {
	const marks = "skip skipIf skipif skipTest skipUnless runIf todo only fixme fails failing xfail expectedFailure " +
		"Skip Skipf SkipNow"
	const owners = "t b ctx context test it describe suite this self pytest mark unittest concurrent"
	for i, t := range ts {
		isMethod := ts.at(i-1) == "." && among(t.text, marks) && among(ts.at(i-2), owners)
		isOption := i == 0 && among(t.text, "skip todo only") && ts.at(1) == ":" && ts.at(2) != "false"
		isAttribute := i == 0 && t.text == "ignore" && among(ts.at(1), "] =")
		isCall := among(t.text, "xit xtest xdescribe fit fdescribe") && ts.at(i+1) == "(" && ts.at(i-1) != "."
		isDecorator := ts.at(i-1) == "@" && among(t.text, marks)
		isMarked := isAttribute || isDecorator
		if isMethod || isOption || isCall || isMarked {
			return true
		}
	}
	return false
}

// exits knows a process that ends with success.
func (ts tokens) exits() bool {
	for i, t := range ts {
		if among(t.text, "exit Exit _exit") && ts.at(i+1) == "(" && among(ts.at(i+2), "0 )") {
			return true
		}
	}
	return false
}
