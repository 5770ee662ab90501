package pipeline

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"testing"

	"pocketto/conformance/native"
)

// scatter writes a few files with names that often clash, and returns those that found room.
func scatter(random *rand.Rand, tree *native.Project, text string) (names []string) {
	for range 3 {
		name := "area"
		for range 1 + random.IntN(3) {
			name = path.Join(name, string(rune('a'+random.IntN(3))))
		}
		_, err := os.Lstat(tree.Path(name))
		if os.IsNotExist(err) && os.MkdirAll(filepath.Dir(tree.Path(name)), 0o777) == nil {
			tree.Write(name, text)
			names = append(names, name)
		}
	}
	return names
}

// Git itself is the judge: a merge is refused exactly when git's own would have destroyed something.
func TestAMergeIsRefusedExactlyWhenItWouldDestroyAnIgnoredFile(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			f := twoWorktrees(t, map[string]string{".gitignore": "area/\n"})
			mine := scatter(random, f.Project, "mine")
			scatter(random, f.In(firstTree), "theirs")
			f.In(firstTree).Git("add", "--force", "area")
			f.passFirst()
			intact := func() bool {
				for _, name := range mine {
					if content(f.Project, name) != "mine" {
						return false
					}
				}
				return true
			}
			code := f.Run(mergeFirst...).Code
			f.is(intact(), "true")
			if code != "" {
				f.Git("merge", "--no-ff", "--no-edit", "task/T1")
				f.is([]any{code, intact()}, `["MERGE_WOULD_OVERWRITE",false]`)
			}
		})
	}
}
