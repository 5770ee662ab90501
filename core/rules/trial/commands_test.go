package trial

import (
	"fmt"
	"testing"

	"pocketto/core/format/review"
)

func TestTheMostFocusedCommandsAreTried(t *testing.T) {
	suite, lint := Command{Text: "npm test", RanTests: true}, Command{Text: "eslint test/a.test.js"}
	for want, commands := range map[string][]Command{
		"[{make test false}]":                     {suite, {Text: "make test", MustFail: true}},
		"[{jest test/a.test.js false}]":           {suite, lint, {Text: "jest test/a.test.js", RanTests: true}},
		"[{go test ./pkg/... false}]":             {suite, {Text: "go test ./pkg/...", RanTests: true}},
		"[{pytest -k one false}]":                 {suite, {Text: "pytest -k one", RanTests: true}},
		"[{npm run build true} {npm test false}]": {lint, {Text: "npm run build"}, suite, {Text: "tsc"}},
		"[{./all.sh false}]":                      {lint, {Text: "./all.sh"}},
		"[]":                                      {lint, {Text: "go build ./..."}},
	} {
		if got := fmt.Sprint(Steps(commands, []string{"test/a.test.js", "pkg/a_test.go"})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyATestsOwnFailureIsProof(t *testing.T) {
	for status, isProof := range map[int]bool{0: false, 1: true, 2: true, 5: false, 101: true, 124: false, 127: false} {
		if doubt := Doubt(review.CommandResult{Exit: &status}, "pytest"); (doubt == "") != isProof {
			t.Errorf("status %d: %q", status, doubt)
		}
	}
	if Doubt(review.CommandResult{Summary: "timed out"}, "") == "" {
		t.Error("a timeout is taken for proof")
	}
}
