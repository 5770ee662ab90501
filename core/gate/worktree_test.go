package gate

import (
	"testing"

	"pocketto/core/git"
	"pocketto/core/state"
)

func TestWhatIsInAMergesWay(t *testing.T) {
	touched := map[string]bool{"a": true}
	for name, test := range map[string]struct {
		merge state.Merge
		code  string
	}{
		"another edit":    {state.Merge{Touched: touched, Main: []git.Dirt{{Path: "b", Unstaged: true}}}, ""},
		"an edit there":   {state.Merge{Touched: touched, Main: []git.Dirt{{Path: "a", Unstaged: true}}}, "MERGE_BLOCKED"},
		"anything staged": {state.Merge{Touched: touched, Main: []git.Dirt{{Path: "b", Staged: true}}}, "MERGE_BLOCKED"},
		"an ignored file": {state.Merge{Touched: touched, Obstacles: []string{"a"}}, "MERGE_WOULD_OVERWRITE"},
	} {
		code := ""
		if refusal := InTheWay(test.merge); refusal != nil {
			code = refusal.Code
		}
		if code != test.code {
			t.Errorf("%s: got %q, want %q", name, code, test.code)
		}
	}
}

func TestWhatCleanUpMayDiscard(t *testing.T) {
	for _, test := range []struct {
		name   string
		extent state.Extent
		want   bool
	}{
		{"web/node_modules", state.Extent{Files: 1}, true},
		{"src/a.pyc", state.Extent{Files: 1}, true},
		{"target", state.Extent{Files: bulkyFiles}, true},
		{"dist", state.Extent{Files: 1, Bytes: bulkyBytes}, true},
		{"src/build", state.Extent{Files: 3}, false},
		{"data", state.Extent{Files: bulkyFiles, Bytes: bulkyBytes}, false},
		{"node_modules.txt", state.Extent{Files: 1}, false},
	} {
		if got := Cache(test.name) || BuildOutput(test.name, test.extent); got != test.want {
			t.Errorf("%s with %+v: got %v", test.name, test.extent, got)
		}
	}
}
