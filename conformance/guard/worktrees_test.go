package guard

import "testing"

func TestDeletingUnfinishedWorkInAWorktreeIsTheUsersDecision(t *testing.T) {
	p := started(t)
	p.Must("worktree", "open", planDir, "T1")
	p.Git("add", "-A")
	p.Git("commit", "-m", "Start")
	sweeps := []string{
		"git clean -ffdx", "git clean -f --force -X -d", "git worktree remove --force .worktree/T1",
		"git worktree remove -f T1", "rm -rf .git/pocketto", "rm -rf .worktree", "cd .worktree && rm -r T*",
	}
	expect(t, p, "allow", "", "bash", "command", "git worktree remove --force .worktree/T1")
	tree := p.In(".worktree/T1")
	tree.Write("draft.txt", "unfinished")
	expect(t, p, "ask", "", "bash", "command", sweeps...)
	expect(t, p, "allow", "", "bash", "command", "git clean -fdx", "git clean -nffdx", "git clean -ffd",
		"git worktree remove .worktree/T1", "rm -rf .worktree/T1/build", "rm -rf .git/pocketto/set-aside")
	tree.Git("add", "draft.txt")
	tree.Git("commit", "-m", "Draft")
	expect(t, p, "ask", "", "bash", "command", sweeps...)
}
