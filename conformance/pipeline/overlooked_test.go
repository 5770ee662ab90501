package pipeline

import "testing"

func TestAnEditThatGitOverlooksIsNeitherTestedNorDeleted(t *testing.T) {
	for _, mark := range []string{"assume-unchanged", "skip-worktree"} {
		t.Run(mark, func(t *testing.T) {
			f := twoWorktrees(t, map[string]string{"c.js": "broken"})
			tree := f.In(firstTree)
			tree.Git("update-index", "--"+mark, "c.js")
			f.passFirst()
			tree.Write("c.js", "fixed")
			f.has(f.refused("UNCOMMITTED_CHANGES", "verify", PlanDir, "T1"), "c.js")
			f.has(f.text("verify", PlanDir, "T1"), "update-index --no-"+mark+" -- c.js")
			tree.Write("c.js", "broken")
			f.Must(mergeFirst...)
			tree.Write("c.js", "fixed")
			f.has(f.text("worktree", "clean", PlanDir), "uncommitted changes: c.js")
			f.is(tree.Read("c.js"), `"fixed"`)
		})
	}
}

func TestTheMainCheckoutMayHideOnlyTheUsersOwnEdits(t *testing.T) {
	f := startIn(t, ".", map[string]string{"settings.ini": ""}, verifying("true"))
	f.Commit(File("T1"), "try broken\n")
	f.Git("update-index", "--skip-worktree", "settings.ini", File("T1"))
	f.Write("settings.ini", "mine")
	f.verifies("passed")
	f.Write(File("T1"), "try good\n")
	f.refused("UNCOMMITTED_CHANGES", "verify", PlanDir, "T1")
}
