package history

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"pocketto/core/base/git"
)

func TestCountingCoveredFilesAgreesWithAskingOfEach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := rapid.SliceOfDistinct(rapid.StringMatching(`[ab](-a)?(/[ab]){0,2}`), rapid.ID).Draw(t, "files")
		declared := rapid.SliceOfN(rapid.StringMatching(`\.|[ab*](/[ab*]){0,2}`), 0, 3).Draw(t, "declared")
		slices.Sort(files)
		covered := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !Declares(declared, file) })
		if got := CountCovered(declared, files); got != len(covered) {
			t.Fatalf("counted %d, want those of %q", got, covered)
		}
	})
}

func TestACommitsFilesAreClassifiedOnce(t *testing.T) {
	const count = 1000
	asked, diff, commit := 0, &git.Diff{}, &git.Commit{ID: "abcd"}
	for i := range count {
		diff.Own = append(diff.Own, git.Change{Path: "src/" + strconv.Itoa(i), After: "blob"})
	}
	h := &History{diffs: map[string]*git.Diff{commit.ID: diff}, fileCache: newFileCache()}
	h.isCode = func(string) bool {
		asked++
		return true
	}
	for range 3 {
		files := h.Files(commit)
		if len(files) != count || files[0] != "src/0" {
			t.Fatalf("got %d files, the first being %q", len(files), files[0])
		}
		clear(files) // a caller may change its copy
	}
	if asked != count {
		t.Errorf("%d files were classified %d times", count, asked)
	}
}
