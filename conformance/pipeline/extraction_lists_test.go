package pipeline

import (
	"slices"
	"strings"
	"testing"
)

func TestNoCommandBelowALabelIsDropped(t *testing.T) {
	for steps, want := range map[string][]string{
		"Verify:\n```sh\na\n```\n\n```sh\nb\n```":                           {"a", "b"},
		"Verify:\n```sh\na\n```\nthen:\n```\n./b\n```":                      {"a", "./b"},
		"Verify:\n```sh\na\n```\n```\n3 passed\n```":                        {"a"},
		"Verify:\n```sh\na\n```\nDeploy:\n```sh\nb\n```":                    {"a"},
		"Verify:\n- unit: `npx vitest run`\n- e2e: `./bad.sh`":              {"npx vitest run", "./bad.sh"},
		"1. Verify:\n   - **API:** `./a`\n   - Expected: `ok`\n   - `b`":    {"./a", "b"},
		"Verify:\n- unit: `a`\n- e2e (opt-in): `b`\n- if it fails: `./c`":   {"a"},
		"- Verify:\n  - unit: `a`\n- Ship: `./b`":                           {"a"},
		"1. Add a `timeout` parameter (optional) to fetchUser. Verify: `a`": {"a"},
		"1. Add the newsletter checkbox (opt-in). Verify: `a`":              {"a"},
		"1. Newsletter checkbox (opt-in)\n   Verify: `a`":                   {"a"},
		"1. Make the timeout optional. Verify: `a`":                         {"a"},
		"1. (Optional) Add a cache. Verify: `a`":                            nil,
		"1. Add a live test (opt-in). Verify: `a`":                          nil,
		"1. Call the real API (opt-in)\n   Verify: `a`":                     nil,
		"1. Add a cache. Verify (opt-in): `a`":                              nil,
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(Plan([]Task{{Steps: steps}}), "\n", ending)
			if got := parsed(t, text)[0].Commands(); !slices.Equal(got, want) {
				t.Errorf("%q with %q: got %q, want %q", steps, ending, got, want)
			}
		}
	}
	if parsed(t, Plan([]Task{{Steps: "Verify:\n- api: `probe`"}}))[0].NeverRun() == nil {
		t.Error("an item that is not run draws no warning")
	}
}
