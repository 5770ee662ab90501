package testoutput

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// The real runners are tried in conformance/pipeline. These are the mixtures, and what is rare.
const (
	goPassed   = "ok  \tm/a\t(cached)\n"
	goIdle     = "ok  \tm/b\t0.002s [no tests to run]\n?   \tm/c\t[no test files]\n"
	jestPassed = "Test Suites: 1 passed, 1 total\nTests:       2 passed, 2 total\n"
	jestFailed = "  ● sum\n    boom\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 1 total\n"
	npmJest    = "\n> a@1.0.0 test\n> jest || jest --onlyFailures\n\n"
	nodeFile   = "ok 1 - /a/b.js\n# tests 1\n# suites 0\n# pass 1\n# fail 0\n# cancelled 0\n# skipped 0\n# todo 0\n"
)

func TestWhichRunnerIsBlamed(t *testing.T) {
	for _, row := range []struct{ name, command, output, idle, failing string }{
		{"some packages have no test", "go test ./...", goPassed + goIdle, "", ""},
		{"none has, with coverage", "make test", "\tm/c\t\tcoverage: 0.0% of statements\n", "go test", ""},
		{"one of two runners is idle", "go test ./... && jest", goIdle + jestPassed, "go test", ""},
		{"a test prints an idle summary", "jest", goIdle + jestPassed, "", ""},
		{"one may be empty", "go test ./... && jest", goPassed + "No tests found, exiting with code 0\n", "", ""},
		{"a script hides a failure", "npm test", npmJest + jestFailed, "", "jest"},
		{"a retry passes", "npm test", npmJest + jestFailed + jestPassed, "", ""},
		{"a test prints a failure", "npm test", npmJest + "FAIL\tm/a\t0.1s\n" + jestPassed, "", ""},
		{"a script of assertions", "node --test b.js", nodeFile, "", ""},
		{"a file that a filter emptied", "node --test --test-name-pattern=x", nodeFile, "node --test", ""},
		{"an unknown runner", "mocha", "  0 passing (1ms)\n0 errors in 0.12s\n", "", ""},
		{"the start is lost", "go test ./...", strings.Repeat("x", MaxBytes) + "\n" + goIdle, "", ""},
	} {
		if report := Read(row.command, row.output); report.Idle != row.idle || report.Failing != row.failing {
			t.Errorf("%s: idle %q, failing %q", row.name, report.Idle, report.Failing)
		}
	}
}

func TestTheExcerptHoldsTheCause(t *testing.T) {
	noise := strings.Repeat("noise\n", 5000)
	for cause, output := range map[string]string{
		"undefined: Sum": "# m/b\nb/b.go:3:1: undefined: Sum\n" + goPassed + "FAIL\tm/b [build failed]\nFAIL\n",
		"panic: nil map": noise + "--- FAIL: TestA (0.00s)\npanic: nil map\n" + noise + "FAIL\tm/a\t0.1s\n",
		"boom":           noise + jestFailed + noise,
		"first words":    "first words\n" + noise,
		"last words":     noise + strings.Repeat("x", 9000) + "\nlast words\n",
	} {
		excerpt := Read("", output).Excerpt()
		if !strings.Contains(excerpt, cause) || len(excerpt) > 1000 {
			t.Errorf("want %q in a short excerpt, got:\n%s", cause, excerpt)
		}
	}
}

func TestPrintedTextNeverFailsACommandWhoseTestsRan(t *testing.T) {
	const oddities = "no tests ran in 0.01s\n✓ (\n✓ a ()\n in .00s\n--- : ms\n"
	pieces := strings.SplitAfter(goIdle+jestFailed+nodeFile+oddities, "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var printed strings.Builder
		for range random.IntN(12) {
			piece := pieces[random.IntN(len(pieces))]
			printed.WriteString(piece[random.IntN(2)*random.IntN(len(piece)+1):])
		}
		output := npmJest + printed.String() + "\n" + jestPassed
		if report := Read("npm test", output); report.Idle != "" || report.Failing != "" {
			t.Fatalf("%+v from:\n%s", report, output)
		}
	}
}
