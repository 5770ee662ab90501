package gate

import (
	"testing"

	"pocketto/core/base/git"
	"pocketto/core/model/snapshot"
)

func TestWhatIsInAMergesWay(t *testing.T) {
	touched := map[string]bool{"a": true}
	for name, test := range map[string]struct {
		merge snapshot.Merge
		code  string
	}{
		"another edit":    {snapshot.Merge{Touched: touched, Main: []git.Dirt{{Path: "b", Unstaged: true}}}, ""},
		"an edit there":   {snapshot.Merge{Touched: touched, Main: []git.Dirt{{Path: "a", Unstaged: true}}}, "MERGE_BLOCKED"},
		"anything staged": {snapshot.Merge{Touched: touched, Main: []git.Dirt{{Path: "b", Staged: true}}}, "MERGE_BLOCKED"},
		"an ignored file": {snapshot.Merge{Touched: touched, Obstacles: []string{"a"}}, "MERGE_WOULD_OVERWRITE"},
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
		extent snapshot.Extent
		want   bool
	}{
		{"web/node_modules", snapshot.Extent{Files: 1}, true},
		{"src/a.pyc", snapshot.Extent{Files: 1}, true},
		{"target", snapshot.Extent{Files: bulkyFiles}, true},
		{"dist", snapshot.Extent{Files: 1, Bytes: bulkyBytes}, true},
		{"src/build", snapshot.Extent{Files: 3}, false},
		{"data", snapshot.Extent{Files: bulkyFiles, Bytes: bulkyBytes}, false},
		{"node_modules.txt", snapshot.Extent{Files: 1}, false},
	} {
		if got := Cache(test.name) || BuildOutput(test.name, test.extent); got != test.want {
			t.Errorf("%s with %+v: got %v", test.name, test.extent, got)
		}
	}
}
