package pipeline

import (
	"os"
	"testing"
)

const setupFile = ".pocket/worktree.json"

func TestAGroupIsOpenedResumedMergedOneAtATimeAndCleanedUp(t *testing.T) {
	f := start(t, Task{}, Task{})
	base := f.Git("rev-parse", "HEAD")
	opened := func() any { return f.Must("worktree", "open", PlanDir, "T1").Children("worktrees")[0].Get("status") }
	f.is([]any{opened(), opened()}, `["created","resumed"]`)
	f.has(f.prompt("T1"), "## WORKTREE", "Path: "+f.Path(".worktree/T1"), "Branch: task/T1", "Parent SHA: "+base)
	f.lacks(f.Git("status", "--porcelain"), ".worktree")

	tip := f.In(".worktree/T1").Commit(File("T1"), "try good\n")
	remove(t, f.Path(".worktree/T1"))
	f.is(opened(), `"reattached"`)
	f.refused("VERDICT_MISSING", "worktree", "merge", PlanDir, "T1")
	f.Must("worktree", "open", PlanDir, "T2")
	f.In(".worktree/T2").Commit(File("T2"), "try good\n")
	f.Pass(PlanDir, "T1")
	f.Pass(PlanDir, "T2")
	f.offers("verify T1", "verify T2")
	f.Must("verify", PlanDir, "T1")
	f.Must("verify", PlanDir, "T2")
	f.offers("merge T1")
	for range 2 {
		f.is(f.Must("worktree", "merge", PlanDir, "T1").Get("doneSha"), `"`+f.Git("rev-parse", "HEAD")+`"`)
	}
	f.is(f.Git("log", "-1", "--format=%P"), `"`+base+" "+tip+`"`)

	f.In(".worktree/T2").Commit("later.txt", "")
	f.refused("VERDICT_STALE", "worktree", "merge", PlanDir, "T2")
	f.finish()
	f.is(f.exists(".worktree"), "false")
}

func TestAConflictIsAbortedAndReported(t *testing.T) {
	f := start(t, Task{Shared: true}, Task{Shared: true})
	step, head := f.until("merge T2"), f.Git("rev-parse", "HEAD")
	status := f.Git("status", "--porcelain")
	result := f.Run(step.Texts("args")...)
	f.is([]any{result.Status, result.Data.Get("merged"), result.Data.Get("conflicts")}, `[1,false,["shared.txt"]]`)
	f.is([]any{f.Git("rev-parse", "HEAD") == head, f.Git("status", "--porcelain") == status, f.exists(".git/MERGE_HEAD")}, "[true,true,false]")
	f.has(f.prompt("T2"), "## MERGE CONFLICT", "shared.txt")
	f.finish()
}

func TestAThirdConflictIsACheckpoint(t *testing.T) {
	f := start(t, Task{Shared: true}, Task{Shared: true})
	for _, attempt := range []string{"one", "two"} {
		f.until("resolve T2")
		f.In(".worktree/T2").Commit(attempt, "resolves nothing\n")
	}
	f.driver().Take(f.until("merge T2"))
	f.offers("checkpoint T2")
	f.has(f.text("next"), "It still conflicts")
	f.finish()
}

func TestUncommittedOrUnmergedWorkIsNeverDeleted(t *testing.T) {
	f := start(t, Task{}, Task{}, Task{})
	f.until("implement T1")
	f.is(f.Must("worktree", "clean", PlanDir).Get("removed"), "[]")
	f.until("clean")
	f.Write(".worktree/T1/idea.txt", "")
	unmerged := f.In(".worktree/T2").Commit("more.txt", "")
	cleaned := f.Must("worktree", "clean", PlanDir)
	f.is([]any{cleaned.Get("removed"), cleaned.Get("kept"), f.exists(".worktree/T1/idea.txt")}, `[["T3"],2,true]`)
	remove(t, f.Path(".worktree/T2"))
	f.driver().Finish()
	f.is(f.Git("rev-parse", "task/T2"), `"`+unmerged+`"`)
}

func TestAMergeLeavesTheUsersChangesAlone(t *testing.T) {
	f := start(t, Task{}, Task{})
	f.until("merge T1")
	f.Write(File("T1"), "mine\n")
	f.refused("MERGE_BLOCKED", "worktree", "merge", PlanDir, "T1")
	f.is(f.Read(File("T1")), `"mine\n"`)
}

func TestWhatIsInAWorktreesPlaceIsLeftAlone(t *testing.T) {
	f := start(t, Task{}, Task{}, Task{Manual: true})
	f.Write(".worktree/T1/mine.txt", "")
	f.refused("WORKTREE_PATH_OCCUPIED", "worktree", "open", PlanDir, "T1")
	f.Git("branch", "task/T2", f.Git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Other work"))
	f.refused("WORKTREE_BRANCH_TAKEN", "worktree", "open", PlanDir, "T2")
	f.refused("TASK_NOT_DISPATCHABLE", "worktree", "open", PlanDir, "T3")
	f.offers("implement T1", "manual T3")
}

func TestSetUpCopiesFilesAndRunsOnceInTheProjectsFolder(t *testing.T) {
	check := Task{Steps: "1. Verify: `test -f .env && test -f deps/log && test -d src`"}
	f := startIn(t, "apps/web", map[string]string{
		setupFile: `{"setup": "mkdir -p deps && cat .env >> deps/log", "copy": [".env", "absent"]}`, ".gitignore": ".env\n", ".env": "KEY=1\n",
	}, check, check)
	f.has(f.text("worktree", "open", PlanDir, "T1", "T2"), "absent", "is not there")
	f.Must("worktree", "open", PlanDir, "T1")
	f.is(f.Read("../../.worktree/T1/apps/web/deps/log"), `"KEY=1\n"`)
	f.is(f.Must(f.until("verify T1").Texts("args")...).Get("warnings"), "[]")
	f.offers("audit T1", "implement T2")
	// The merged code is tested in the main checkout, which the user has set up.
	f.Write("deps/log", "")
	f.Write("deps/.gitignore", "*\n")
	f.finish()
}

func TestAFailedSetUpIsRepeatedAndTakesNoWorkForItsOwn(t *testing.T) {
	f := startIn(t, ".", map[string]string{setupFile: `{"setup": "touch made; test -e ../../../online"}`}, Task{}, Task{})
	f.refused("WORKTREE_SETUP_FAILED", "worktree", "open", PlanDir, "T1")
	f.refused("WORKTREE_NOT_READY", "packet", PlanDir, "T1")
	f.Write(".worktree/T1/mine.txt", "")
	f.Write("../online", "")
	f.until("implement T1")
	f.has(f.prompt("T1"), "Already there: mine.txt. ")
}

func TestABadSetUpFileIsRefused(t *testing.T) {
	f := start(t, Task{}, Task{})
	for _, text := range []string{`{"setup": ["a"]}`, `{"copy": ".env"}`, `{"copy": ["../x"]}`, `{"copy": ["/x"]}`, `{"set-up": "a"}`, `{`} {
		f.Write(setupFile, text)
		f.has(f.refused("WORKTREE_CONFIG_INVALID", "worktree", "open", PlanDir, "T1"), setupFile+":1")
		f.offers("attention")
	}
	f.Write("../secret", "")
	if err := os.Symlink("../secret", f.Path("link")); err != nil {
		t.Fatal(err)
	}
	f.Write(setupFile, `{"copy": ["link"]}`)
	f.refused("WORKTREE_SETUP_FAILED", "worktree", "open", PlanDir, "T1")
	f.is(f.exists(".worktree/T1/link"), "false")
}

func TestCommandsInAWorktreeUseTheMainCheckoutsState(t *testing.T) {
	for name, ignored := range map[string]string{"docs tracked": "", "docs ignored": "docs/\n"} {
		t.Run(name, func(t *testing.T) {
			f := startIn(t, ".", map[string]string{".gitignore": ignored}, Task{}, Task{})
			f.until("verify T1")
			inside := f.driver()
			inside.Runner = inProcess{f.In(".worktree/T1/src")}
			f.In(".worktree/T1").Must("verify", PlanDir, "T1")
			f.is(f.In(".worktree/T1").Must("status").Children("plans")[0].Get("stage"), `"executing"`)
			for range 2 {
				inside.Take(inside.Next()[0])
			}
			f.offers("implement T2")
			f.is(f.exists(".worktree/T1/"+PlanDir+"/reviews"), "false")
			f.finish()
		})
	}
}
