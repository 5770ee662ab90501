package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/story"
	"pocketto/conformance/testbed"
)

// eventsOf runs a real test runner on the files, and returns the file that holds its output.
func eventsOf(t *testing.T, files map[string]string, argv ...string) string {
	t.Helper()
	testbed.Long(t)
	dir := t.TempDir()
	for name, content := range files {
		story.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.Env = dir, append(os.Environ(), "GOWORK=off")
	output, err := command.Output()
	story.Check(t, err)
	events := filepath.Join(dir, "events")
	story.Check(t, os.WriteFile(events, output, 0o600))
	return events
}

func requireSummary(t *testing.T, skipped skips, lines ...string) {
	t.Helper()
	want := "Skipped:\n  " + strings.Join(lines, "\n  ") + "\n`.ci/run` installs what they need.\n"
	if got := skipped.summary(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestGoSkipsAreGroupedByReason(t *testing.T) {
	skipped := skips{}
	story.Check(t, skipped.readGo(eventsOf(t, map[string]string{"go.mod": "module demo\n", "a_test.go": `package demo
		import "testing"
		func TestA(t *testing.T) { t.Log("looking"); t.Skip("needs gh") }
		func TestB(t *testing.T) { t.Run("inner", func(t *testing.T) { t.Skip("needs gh") }) }
		func TestC(t *testing.T) { t.SkipNow() }
		func TestD(t *testing.T) { t.Log("needs nothing") }`,
	}, "go", "test", "-json")))
	requireSummary(t, skipped, "needs gh: demo TestA and 1 more", "no reason given: demo TestC")
}

func TestNodeSkipsAreGroupedByReason(t *testing.T) {
	skipped := skips{}
	story.Check(t, skipped.readNode(eventsOf(t, map[string]string{"a.test.mjs": `import { test } from "node:test";
		test("a", { skip: "needs fish" }, () => {});
		test("b", (t) => t.test("inner", (t) => t.skip("needs fish")));
		test.todo("c");
		test("d # SKIP", () => {});`,
	}, "node", "--test", "--test-reporter=tap", "a.test.mjs")))
	requireSummary(t, skipped, "needs fish: a and 1 more", "no reason given: c")
}

func TestOnlyAnotherSystemExcusesASkip(t *testing.T) {
	skipped := skips{}
	skipped.add(testbed.OtherSystem+"darwin", "a")
	if skipped.avoidable() || !strings.Contains(skipped.summary(), "runs only on darwin: a") {
		t.Errorf("a test for another system must be listed and excused:\n%s", skipped.summary())
	}
	skipped.add("needs gh", "b")
	if !skipped.avoidable() {
		t.Error("it hid a missing program")
	}
}
