package packet

import (
	"pocketto/core/base/markdown"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

func implementPrompt(s *load.Plan, work *snapshot.Work, packet *plan.Task, dirt []string) string {
	var p prompt
	p.line("Implement one task of %q. Work in %s, and only on what this packet asks.\n",
		s.Feature(), s.WorkDir(work.Worktree))
	p.line("%s\n\n%s", packet.Heading(), packet.Body())
	if work.Worktree != nil {
		p.worktree(work)
	}
	if gate.Conflicted(work.Worktree) {
		p.conflict(work.Worktree, s.History.Head)
	}
	if !gate.Empty(work) && gate.NeedsFix(s.Snapshot, work) {
		p.fixRound(s, work.Run, s.Verdict(work.Task))
	}
	if len(dirt) > 0 {
		p.section("UNCOMMITTED")
		p.line("Already there: %s. Go on from what is this task's. "+
			"Discard nothing else: if it is in the way, report BLOCKED.", files(dirt))
	}
	p.report()
	return p.String()
}

func (p *prompt) worktree(work *snapshot.Work) {
	tree := work.Worktree
	parent := tree.Tip
	if len(work.Commits) > 0 {
		parent = work.Commits[len(work.Commits)-1].FirstParent()
	}
	p.section("WORKTREE")
	p.line("Path: %s\nBranch: %s\nParent SHA: %s\n", tree.Path, tree.Branch, parent)
	p.line("Other tasks run beside this one. Stay in this folder and on this branch.")
}

func (p *prompt) conflict(tree *snapshot.Worktree, head string) {
	p.section("MERGE CONFLICT")
	conflicting := tree.Note.Conflict.Files
	p.line("The work passed its audit, but conflicts with what was merged since, in %s.", files(conflicting))
	p.line("Run `git merge %s` here, resolve it so that both sides' behaviour holds, and commit.", head)
}

func (p *prompt) fixRound(s *load.Plan, run review.Run, verdict *review.Verdict) {
	p.section("FIX ROUND")
	p.line("The work so far is committed. Fix the following in new commits. " +
		"If an earlier fix failed, change the approach.\n")
	p.failures(s, run)
	if !verdict.Fails() {
		return
	}
	p.findings(verdict.Findings())
	if len(review.Blocking(verdict.Findings())) == 0 {
		p.line("%s", markdown.Fence(verdict.Text("fix_instructions")))
	}
}
