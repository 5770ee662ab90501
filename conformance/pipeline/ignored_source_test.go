package pipeline

import (
	"fmt"
	"testing"
)

func declaringSource(t *testing.T, command string) fixture {
	t.Helper()
	files := map[string]string{".gitignore": "build/\nlib/\ndist/\n.env\n"}
	task := Task{Steps: "1. Verify: `" + command + "`", Files: "src/"}
	f := startIn(t, ".", files, task, Task{Files: "other.txt"})
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	return f
}

func TestVerifyFailsWhenTheCommitNeedsIgnoredSource(t *testing.T) {
	for _, helper := range []string{"src/lib/h.js", "src/build/h.js"} {
		t.Run(helper, func(t *testing.T) {
			f := declaringSource(t, "cat .env "+helper)
			tree := f.In(firstTree)
			tree.Commit(File("T1"), "try good\n")
			tree.Write(".env", "")
			tree.Write(helper, "")
			f.has(f.text("verify", PlanDir, "T1"), "FAILED", "It ran without src/")
			tree.Git("add", "--force", helper)
			tree.Git("commit", "--quiet", "-m", "Add the helper")
			f.verifies("passed")
		})
	}
}

func TestIgnoredSourceThatTheTestCommandMakesIsNoFailure(t *testing.T) {
	f := declaringSource(t, "cat .env && mkdir -p src/lib && touch src/lib/made.js")
	tree := f.In(firstTree)
	tree.Commit(File("T1"), "try good\n")
	tree.Write(".env", "")
	f.verifies("passed")
	f.verifies("passed")
	f.is(f.exists(firstTree+"/src/lib/made.js"), "true")
	f.lacks(f.Git("worktree", "list"), "verify-")
}

func TestCleanUpKeepsABulkyFolderThatMayBeSourceAndNamesWhatItDeletes(t *testing.T) {
	f := declaringSource(t, "true")
	for i := range 100 {
		for _, folder := range []string{"src/build/", "tools/build/", "dist/"} {
			f.In(firstTree).Write(fmt.Sprint(folder, i, ".js"), "")
		}
	}
	f.mergeFirst()
	f.has(f.cleanFirst(), "src/build, tools/build", "Deleted as caches or build output: .worktree/T1/dist")
	f.is(len(f.shelved()), "200")
}
