package pipeline

import (
	"os/exec"
	"testing"

	"pocketto/conformance/native"
)

const (
	inProgress = "GIT_OPERATION_IN_PROGRESS"
	onlyPhase  = "execution-plan/index.md"
)

// halfDone is shell text that leaves git stopped, the word that names it, and the way back.
var halfDone = map[string]struct{ begin, named, end string }{
	"rebase":            {"git rebase theirs", "git rebase", "git rebase --abort"},
	"rebase by patches": {"git rebase --apply theirs", "git rebase", "git rebase --abort"},
	"paused rebase":     {"git rebase --exec false HEAD~1", "git rebase", "git rebase --abort"},
	"merge":             {"git merge theirs", "git merge", "git merge --abort"},
	"cherry-pick":       {"git cherry-pick theirs", "git cherry-pick", "git cherry-pick --abort"},
	"between two picks": {
		"git cherry-pick theirs~1 theirs; git reset --hard",
		"git cherry-pick", "git cherry-pick --quit",
	},
	"revert":   {"git revert --no-edit theirs", "git revert", "git revert --abort"},
	"am":       {"git format-patch -1 --stdout theirs | git am", "git am", "git am --abort"},
	"bisect":   {"git bisect start HEAD HEAD~2", "git bisect", "git bisect reset"},
	"unmerged": {"git merge --squash theirs", "clash", "git reset --merge"},
}

// script runs shell text whose commands may fail, as a conflict does.
func script(p *native.Project, text string) {
	command := exec.Command("sh", "-c", text)
	command.Dir, command.Env = p.Dir, p.Env
	_ = command.Run()
}

// diverge commits good work, which conflicts with the new branch "theirs".
func diverge(f fixture, tree *native.Project) {
	tree.Git("switch", "--quiet", "-c", "theirs")
	tree.Commit("clash", "theirs\n")
	tree.Commit("clash", "theirs again\n")
	tree.Git("switch", "--quiet", "-")
	tree.Commit("clash", "ours\n")
	tree.Commit(File("T1"), "try good\n")
	f.Must("verify", PlanDir, "T1")
	f.Pass(PlanDir, "T1")
}

func (f fixture) waitsFor(named string, commands ...[]string) {
	f.t.Helper()
	for _, args := range commands {
		f.has(f.refused(inProgress, args...), named)
	}
	f.has(f.text("next", PlanDir), named)
}

var (
	verifyT1 = []string{"verify", PlanDir, "T1"}
	recordT1 = []string{"review", "record", PlanDir, "T1", "--finding", "Important: it is wrong"}
)

func TestNothingIsRecordedWhileTheCheckoutIsHalfWay(t *testing.T) {
	for name, c := range halfDone {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{})
			diverge(f, f.Project)
			done := []string{"log", "update", PlanDir, onlyPhase, "DONE", "--task", "T1", "--sha", "HEAD"}
			script(f.Project, c.begin)
			f.waitsFor(c.named, done, verifyT1, recordT1,
				[]string{"log", "update", PlanDir, onlyPhase, "BLOCKED", "--task", "T1", "--reason", "stuck"},
				[]string{"log", "init", PlanDir},
				[]string{"log", "relink", PlanDir},
				[]string{"structure", PlanDir + "/execution-plan.md", "--amend"},
				[]string{"worktree", "open", PlanDir, "T1"},
				[]string{"worktree", "merge", PlanDir, "T1"},
				[]string{"abandon", PlanDir, "--reason", "stuck"},
				[]string{"close", PlanDir},
			)
			f.Must("status", PlanDir)
			script(f.Project, c.end)
			f.finish()
		})
	}
}

func TestATaskWaitsWhileItsWorktreeIsHalfWay(t *testing.T) {
	for name, c := range halfDone {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{}, Task{})
			f.Must("worktree", "open", PlanDir, "T1", "T2")
			tree := f.In(".worktree/T1")
			diverge(f, tree)
			script(tree, c.begin)
			f.waitsFor(c.named, verifyT1, recordT1, []string{"worktree", "merge", PlanDir, "T1"})

			f.In(".worktree/T2").Commit(File("T2"), "try good\n")
			f.Must("verify", PlanDir, "T2")
			script(tree, c.end)
			f.finish()
		})
	}
}

func TestAMergeByHandIsNotDoneWhileTheWorktreeIsRebasing(t *testing.T) {
	f := start(t, Task{}, Task{})
	f.Must("worktree", "open", PlanDir, "T1")
	diverge(f, f.In(".worktree/T1"))
	f.Git("merge", "--quiet", "task/T1")
	script(f.In(".worktree/T1"), halfDone["rebase"].begin)
	f.refused(inProgress, "log", "update", PlanDir, onlyPhase, "DONE", "--task", "T1", "--sha", "HEAD")
}

func TestARebaseThatHidesTheLogIsNamed(t *testing.T) {
	f := start(t, Task{})
	diverge(f, f.Project)
	f.Git("add", "docs")
	f.Git("commit", "--quiet", "-m", "Keep the records")
	script(f.Project, halfDone["rebase"].begin)
	f.is(f.exists(PlanDir+"/log.json"), "false")
	f.waitsFor("git rebase", verifyT1, []string{"log", "init", PlanDir})
}

func TestAnImplementerMayFinishAMergeInItsWorktree(t *testing.T) {
	f := start(t, Task{}, Task{})
	f.Must("worktree", "open", PlanDir, "T1")
	diverge(f, f.In(".worktree/T1"))
	script(f.In(".worktree/T1"), halfDone["merge"].begin)
	f.has(f.Must("packet", PlanDir, "T1").Text("prompt"), "clash")
}
