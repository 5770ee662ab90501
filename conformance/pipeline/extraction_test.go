package pipeline

import (
	"slices"
	"strings"
	"testing"

	"pocketto/core/base/store"
	"pocketto/core/format/plan"
)

func parsed(t *testing.T, text string) []*plan.Task {
	t.Helper()
	source, err := store.Decode("plan.md", text, "PLAN_NOT_UTF8")
	if err != nil {
		t.Fatal(err)
	}
	p, _ := plan.ParseTasks(source)
	return p.Tasks
}

func TestTestCommandsAreTheCodeAfterALabel(t *testing.T) {
	for steps, want := range map[string][]string{
		"1. Run test — verify FAIL: `a`\n2. Run test — verify PASS: `a`":        {"a"},
		"1. Run test — verify FAIL:\n   `a`\n   Expected: `no such file`":       {"a"},
		"1. **Run and verify RED:** `a` and `b`":                                {"a", "b"},
		"Exact command: ``echo `x` y``":                                         {"echo `x` y"},
		"Verify: `a && b && git tag v1`":                                        {"a && b"},
		"1.\u00a0Run\u00a0test:\u00a0`a`":                                       {"a"},
		"Verify: `a` exits 0":                                                   {"a"},
		"1. Run the tests\n   Command: `a`\n2. Commit\n   Command: `git push`":  {"a"},
		"Verify:\n- `a`\n- `b`":                                                 {"a", "b"},
		"Verify:\n```sh\n# all\ncd web\na \\\n-x\nb\n```":                       {"# all\ncd web\na \\\n-x\nb"},
		"Verify:\n```sh\na # one\nb &&\n  c\n```":                               {"a", "b &&\n  c"},
		"Verify:\n```sh\na\n# it's there\ngit push\n```":                        {"a"},
		"Verify:\n```sh\na\nb # opt-in\n# Opt-in: paid\nc\n\nd\n```":            {"a", "d"},
		"Verify: `a && git add . && b`":                                         {"a && b"},
		"1. Run — verify PASS: `a`\n2. Run — verify PASS (opt-in): `b`":         {"a"},
		"1. Run — verify FAIL: `a`\n2. Run — verify PASS: `a` (opt-in)":         nil,
		"1. Live test [opt in]\n   Verify: `a`\n2. Verify: `b`":                 {"b"},
		"1. Verify (optional, needs `KEY`):\n   `a`":                            nil,
		"1. Run the tests of the opt-in banner: `a`":                            {"a"},
		"1. Run tests for optional fields (note: slow): `a`":                    {"a"},
		"1. Verify migration runs: `npm run migrate`":                           nil,
		"1. Run the migration and verify: `a`":                                  nil,
		"1. Verify the parser works: `go test ./parser`":                        {"go test ./parser"},
		"1. Verify all tests pass: `a`\n2. Verify it builds: `b`":               {"a", "b"},
		"Run: `cd client && npx vitest run x`":                                  {"cd client && npx vitest run x"},
		"1. Run: `npm run migrate && npm test`\n2. Run: `npm i vitest`":         nil,
		"Verify:\n```console\n$ a\nok\n```":                                     {"a"},
		"Verify:\n```sh\nfor f in *; do\n a\ndone\n```":                         {"for f in *; do\n a\ndone"},
		"1. Run test — verify PASS:\n   `a`\n   `git commit -m x`":              {"a"},
		"Verify:\n```sh\na\ngit add .\ngit commit -m x\ngit push\n```":          {"a"},
		"Commit. Verify: `a`":                                                   {"a"}, // a formatter may have joined two lines
		"1. Commit. Verify: `a`":                                                {"a"},
		"1. Verify: `a`, commit, then **verify:** `b`":                          {"a", "b"},
		"1. Commit; Verify:\n   `a`":                                            {"a"},
		"1. Then verify: `a`\n2. Finally verify: `b`":                           {"a", "b"},
		"After the release, verify: `a`\nGiven x, Then verify: `b`":             nil,
		"1. Check it manually, then verify: `a`":                                nil,
		"1. Write `x. Verify: ` and `a`":                                        nil,
		"1. Run test — verify PASS\n2. Commit:\n   `git commit`":                nil,
		"1. Verify `config.json` has a port":                                    nil,
		"Verify: `config.json` has a port":                                      nil,
		"1. Verify manual:\n   - `grep x y`":                                    nil,
		"1. Run: `make deploy`":                                                 nil,
		"Verify:\n```js\ntest()\n```":                                           nil,
		"```\nVerify: `a`\n```":                                                 nil,
		"Verification — task is DONE when all pass:\n\nGiven `a`, When it runs": nil,
	} {
		for _, ending := range []string{"\n", "\r\n", "  \n"} {
			if ending == "  \n" && strings.Contains(steps, "```") {
				continue // in a script, the space may be meant
			}
			if got := parsed(t, strings.ReplaceAll(Plan([]Task{{Steps: steps}}), "\n", ending))[0].Commands(); !slices.Equal(got, want) {
				t.Errorf("%q with %q: got %q, want %q", steps, ending, got, want)
			}
		}
	}
}

func TestWhatLooksLikeATestButIsNotRunIsWarnedOf(t *testing.T) {
	for steps, want := range map[string]bool{
		"Verify migration runs: `a`":           true,
		"Verify: `npm test <file>`":            true,
		"Verify (opt-in): `a`":                 false,
		"1. Verify: npm test":                  true,
		"1. Then verify: npm test":             true,
		"Once it is out, verify: `a`":          true,
		"1. Commit. Verify: `a`":               false,
		"Verify: `a`\n\nCommit. Verify: `a`":   false,
		"1. Verify: make sure that it is blue": false,
	} {
		if got := parsed(t, Plan([]Task{{Steps: steps}}))[0].NeverRun() != nil; got != want {
			t.Errorf("%q: warned %v, want %v", steps, got, want)
		}
	}
}

func TestATasksOptInMarkerCoversItsLiveCommands(t *testing.T) {
	for steps, want := range map[string][]string{
		"1. Verify: `a`\n2. Verify: `RUN_LIVE=1 a`": {"a"},
		"1. Verify: `a`": nil,
	} {
		text := strings.Replace(Plan([]Task{{Steps: steps}}), "[prereq]", "[prereq] [opt-in: RUN_LIVE]", 1)
		if got := parsed(t, text)[0].Commands(); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", steps, got, want)
		}
	}
}

func TestDeclaredFilesAreThePathsAfterALabel(t *testing.T) {
	for steps, want := range map[string]string{
		"File: `a.js`, `b c.js` (append, see x.md)":      "a.js|b c.js",
		"Files:\n- Create: `a.js`\n- Modify: b.js:10-20": "a.js|b.js",
		"**Files:**\n- `a/`\n- Makefile\n\n1. Read c.js": "a|Makefile",
		"Test file: .\\t\\a.go and t/*.go":               "t/a.go|t/*.go",
		"Files in scope: none\nTest: that it works":      "",
		"```\nFile: a.js\n```":                           "",
	} {
		var got []string
		for _, file := range parsed(t, Plan([]Task{{Steps: steps, Files: "see above"}}))[0].Files() {
			got = append(got, file.Path)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", steps, got, want)
		}
	}
}
