package pipeline

import (
	"slices"
	"testing"
)

func (f fixture) auditSees(task, file string) {
	f.t.Helper()
	f.until("audit " + task)
	files := f.Must("packet", PlanDir, task, "--role", "auditor").Child("range").Texts("files")
	if !slices.Contains(files, file) {
		f.t.Fatalf("the audit of %s is of %q, without %s", task, files, file)
	}
}

func (f fixture) finishesGreen() {
	f.t.Helper()
	f.driver().Finish()
	f.has(f.Read(PlanDir+"/closeout.md"), "Plan closed")
	if checked := f.Run("check", PlanDir); checked.Status != 0 {
		f.t.Fatal(checked.Stdout)
	}
}

func doneByHand(task, commit string) []string {
	return []string{"log", "update", PlanDir, "index.md", "DONE", "--task", task, "--sha", commit}
}

func TestACommitBesideOpenWorktreesIsAuditedWithTheMerge(t *testing.T) {
	f := twoWorktrees(t, nil)
	f.passFirst()
	aside := f.Commit("aside.txt", "unseen\n")
	merged := f.Must(mergeFirst...)
	f.is([]any{merged.Get("merged"), merged.Get("newStatus")}, `[true,"WAITING"]`)
	f.has(f.refused("COMMIT_UNAUDITED", doneByHand("T1", "HEAD")...), aside[:7])
	f.refused("COMMIT_UNAUDITED", mergeFirst...)
	f.auditSees("T1", "aside.txt")
	f.finishesGreen()
}

func TestACommitBeneathAWorktreeIsAuditedWithIt(t *testing.T) {
	f := start(t, Task{}, Task{})
	f.Commit("aside.txt", "unseen\n")
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	f.auditSees("T1", "aside.txt")
	f.finishesGreen()
}

func TestWhatAHandMergeAddsIsAudited(t *testing.T) {
	f := twoWorktrees(t, nil)
	f.passFirst()
	f.Git("merge", "--quiet", "--no-ff", "--no-commit", "task/T1")
	stage(f.Project, "extra.txt", "unseen\n")
	f.Git("commit", "--quiet", "-m", "Merge")
	f.refused("COMMIT_UNAUDITED", doneByHand("T1", "HEAD")...)
	f.auditSees("T1", "extra.txt")
	f.finishesGreen()
}

func TestNoMergeBuriesAnotherTasksCommit(t *testing.T) {
	f := start(t, Task{}, Task{})
	f.Must("worktree", "open", PlanDir, "T1")
	f.passFirst()
	f.Commit(File("T2"), "try good\n")
	f.refused("COMMIT_UNAUDITED", mergeFirst...)
	f.finishesGreen()
}

func TestNoRunNoMergeAndNoDone(t *testing.T) {
	f := twoWorktrees(t, nil)
	f.passFirst()
	f.In(firstTree).Commit(File("T1"), "try good\ntry good\n")
	f.Must("review", "record", PlanDir, "T1", "--by-user", "it looks right")
	f.refused("TESTS_NOT_RUN", mergeFirst...)
	f.Git("merge", "--quiet", "--no-ff", "--no-edit", "task/T1")
	f.refused("TESTS_NOT_RUN", doneByHand("T1", "HEAD")...)
	f.until("verify T1")
	f.finishesGreen()
}

func TestACommitInReviewStopsTheClose(t *testing.T) {
	f := start(t, Task{}, after(1))
	f.until("close")
	late := f.Commit("late.txt", "unseen\n")
	f.Must("verify", PlanDir, "phase-1")
	f.Must("review", "record", PlanDir, "phase-1", "--no-findings")
	f.has(f.refused("COMMIT_UNAUDITED", "close", PlanDir), late[:7])
	f.auditSees("T2", "late.txt")
	f.finishesGreen()
}

func TestAnAmendedCommitStopsTheClose(t *testing.T) {
	f := start(t, Task{})
	f.until("close")
	f.Git("reset", "--quiet", "--soft", f.review("T1-review").Text("reviewed_sha"))
	stage(f.Project, "late.txt", "unseen\n")
	f.Git("commit", "--quiet", "--amend", "--no-edit")
	f.Must("verify", PlanDir, "phase-1")
	f.refused("COMMITS_NOT_IN_HISTORY", "close", PlanDir)
}

func TestWhatWasPulledFromTheTrunkDoesNotStopTheClose(t *testing.T) {
	f := start(t, Task{})
	f.Git("branch", "--move", "--force", "main")
	f.until("close")
	f.Git("update-ref", "refs/remotes/origin/main", f.Commit("theirs.txt", "theirs\n"))
	f.Must("verify", PlanDir, "phase-1")
	f.is(f.Must("close", PlanDir).Get("result"), `"CLOSED"`)
}

func TestTheCloseQuestionAndTheCloseoutSayWhatWasProved(t *testing.T) {
	f := start(t, Task{}, after(1))
	question := f.until("close").Child("decision").Text("question")
	f.finishesGreen()
	for _, task := range []string{"T1", "T2"} {
		line := task + " at " + f.review(task + "-review").Text("reviewed_sha")[:10] + ": "
		f.has(question, line)
		f.has(f.Read(PlanDir+"/closeout.md"), line)
	}
	f.lacks(f.Read(PlanDir+"/closeout.md"), "tests passed at")
}
