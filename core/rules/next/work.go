package next

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// advance offers the one step that takes a task's work further.
func (p *planner) advance(work *snapshot.Work) error {
	task, tree := work.Task, work.Worktree
	if tree != nil && tree.Open {
		if _, err := p.facts.Unmerged[task.ID].get(Need{Topic: Unmerged, ID: task.ID, Work: work}); err != nil {
			return err
		}
	}
	// A merge is how an implementer resolves a conflict, so the next one may finish it.
	underway := p.Underway(task)
	if refusal := underway.Refusal(p.Shell); refusal != nil && underway.Operation != git.Merge {
		p.refuse(task.ID, refusal)
		return nil
	}
	failed, conflicted := gate.NeedsFix(p.Snapshot, work), gate.Conflicted(tree)
	setUp := tree == nil || gate.SetUp(tree)
	passed := task.Commit() == "" && !failed && !conflicted && p.passed(work)
	// A pass can be recorded by hand or out of turn, before any test has run.
	owesTests := gate.OwesRun(p.Snapshot, work)
	switch {
	case passed && owesTests && setUp:
		return p.verify(work)
	case passed:
		return p.finish(work)
	case !setUp:
		return p.reopen(task)
	case gate.Budget(p.Snapshot, task).Exhausted():
		p.outOfRounds(work)
	case conflicted:
		return p.dispatch(work, handOver(step.Resolve, "the merge conflict of "+task.ID))
	case gate.Empty(work) && (task.IsDone() || p.Manual(task)):
		p.askToPass(work, decision.PassByUser(task.ID, "it changed no file"))
	case gate.Empty(work):
		return p.dispatch(work, implement(task))
	case failed && p.Manual(task):
		refusal := diag.Fail("TASK_IS_MANUAL", "%s is the user's, and has failed its tests or its audit", task.ID)
		p.refuse(task.ID, refusal.In(p.Verdict(task).Path).Remedy("the user fixes it and commits"))
	case failed:
		return p.dispatch(work, handOver(step.Fix, "the fix round of "+task.ID))
	case owesTests:
		return p.verify(work)
	default:
		return p.audit(work)
	}
	return nil
}

// passed reports a pass that the task can be logged on. A stub needs only that there is still no work.
func (p *planner) passed(work *snapshot.Work) bool {
	verdict := p.Verdict(work.Task)
	if !verdict.Passes() || work.Task.RewordedSince(verdict.Object) {
		return false
	}
	live := p.History.Live(p.reviewedCommit(work.Task))
	if verdict.Stub() {
		return live && gate.Empty(work)
	}
	return gate.Judged(p.Snapshot, work) && (live || work.Worktree != nil)
}

func (p *planner) reviewedCommit(task *execlog.Task) string {
	return p.History.Stored(p.Verdict(task).Commit())
}

// reopen is for a worktree that is missing, or not set up.
func (p *planner) reopen(task *execlog.Task) error {
	findings := gate.WorktreeOpen(p.Snapshot, task)
	if findings.Err() == nil {
		return p.open(task.ID)
	}
	p.refuse(task.ID, findings...)
	return nil
}

func (p *planner) outOfRounds(work *snapshot.Work) {
	offered := p.checkpoint(work.Task.ID, p.Verdict(work.Task).Findings(), work.Run)
	switch {
	case gate.Conflicted(work.Worktree):
		offered.Summary += " It still conflicts."
	case p.passByUser(work).Err() == nil:
		offered.Otherwise = []step.Alternative{p.accept(work.Task.ID)}
	}
	p.offer(offered, nil)
}

// passByUser judges the user's standing in for the auditor.
func (p *planner) passByUser(work *snapshot.Work) diag.List {
	return gate.Record(p.Snapshot, work, &review.Judgement{ByUser: "<reason>"}, "")
}

func (p *planner) askToPass(work *snapshot.Work, question decision.Decision) {
	id := work.Task.ID
	p.offer(ask(step.Manual, id, question, gate.ByUserCommand(p.Ledger, id)...), p.passByUser(work))
}

// dirt is the uncommitted code in a worktree or, for nil, the main checkout.
func (p *planner) dirt(tree *snapshot.Worktree) ([]string, error) {
	need := Need{Topic: Dirt, Tree: tree}
	if tree != nil {
		need.ID = tree.ID
	}
	return p.facts.Dirt[need.ID].get(need)
}

func (p *planner) verify(work *snapshot.Work) error {
	dirt, err := p.dirt(work.Worktree)
	if err != nil {
		return err
	}
	id := work.Task.ID
	implementers := !work.Task.IsDone() && !p.Manual(work.Task)
	if implementers && len(dirt) > 0 {
		return p.dispatch(work, tidyUp("finish "+id+"; uncommitted: "+diag.Some(dirt)))
	}
	args := []string{"verify", p.Arg(), id, "--reuse"}
	offered := step.Step{Kind: step.Verify, Subject: id, Summary: "Run the tests of " + id, Args: args}
	if implementers && gate.Unbegun(p.Snapshot, work) {
		when := "the change to " + diag.Some(work.Files) + " was not this task's work"
		offered.Otherwise = []step.Alternative{{Kind: step.IfPacket, When: when, Args: []string{"packet", p.Arg(), id}}}
	}
	p.offer(offered, gate.Verify(p.Snapshot, work, dirt))
	return nil
}

func (p *planner) audit(work *snapshot.Work) error {
	packet, err := p.Packet(work.Task)
	if err != nil {
		return p.unreadablePacket(work.Task, err)
	}
	id := work.Task.ID
	p.offer(step.Step{
		Kind:    step.Audit,
		Subject: id,
		Summary: "Give a read-only auditor the audit of " + id,
		Role:    step.Auditor,
		Args:    []string{"packet", p.Arg(), id, "--role", string(step.Auditor)},
		Then:    []string{"review", "record", p.Arg(), id, "--sha", git.Short(work.Commit), "--input", "-"},
	}, gate.Audit(p.Snapshot, work, packet))
	return nil
}

// finish merges or logs work that has passed.
func (p *planner) finish(work *snapshot.Work) error {
	task, reviewed := work.Task, p.reviewedCommit(work.Task)
	if work.Worktree != nil && !p.History.Live(reviewed) {
		return p.merge(work)
	}
	commit := p.History.MergeOf(reviewed)
	args := gate.Finish(p.Ledger, task, git.Short(commit))
	offered := step.Step{Kind: step.Done, Subject: task.ID, Summary: "Log " + task.ID + " as DONE", Args: args}
	borrowed := gate.Borrowed(p.Snapshot, task, commit)
	if borrowed {
		offered = ask(step.Done, task.ID, decision.NoCommit(task.ID), append(args, "--allow-duplicate-sha")...)
	}
	p.offer(offered, gate.TaskDone(p.Snapshot, task, commit, borrowed))
	return nil
}

func (p *planner) merge(work *snapshot.Work) error {
	// Merges go one at a time, since each changes what the next is judged by.
	if p.offers(func(s step.Step) bool { return s.Kind == step.Merge }) {
		return nil
	}
	id := work.Task.ID
	meets, err := p.facts.Merge[id].get(Need{Topic: Merge, ID: id, Work: work})
	if err != nil {
		return err
	}
	findings := gate.WorktreeMerge(p.Snapshot, work, meets)
	dirty := gate.Uncommitted(meets.Uncommitted)
	if dirty != nil && findings.Lead().Code == dirty.Code {
		return p.dispatch(work, tidyUp("commit or remove what is left in the worktree of "+id))
	}
	findings.Add(gate.MergeRejected(p.Snapshot, work.Worktree))
	p.offer(p.mergeStep(id), findings)
	return nil
}

func (p *planner) mergeStep(id string) step.Step {
	args := []string{"worktree", "merge", p.Arg(), id}
	return step.Step{Kind: step.Merge, Subject: id, Summary: "Merge " + id + " and log it", Args: args}
}
