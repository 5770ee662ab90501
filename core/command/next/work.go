package next

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/checkout"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

func (o *Outlook) mergeStep(id string) step.Step {
	return step.Step{Kind: step.Merge, Subject: id, Summary: "Merge " + id + " and log it", Args: []string{"worktree", "merge", o.Arg(), id}}
}

func (o *Outlook) dispatch(work *snapshot.Work, kind step.Kind, summary string) error {
	task := work.Task
	packet, err := o.Packet(task)
	if err != nil {
		return o.offerUnless(step.Step{Subject: task.ID}, err)
	}
	offered := o.packetStep(kind, summary, task.ID)
	if !task.IsDone() {
		offered.Otherwise = []step.Alternative{{Kind: step.IfBlocked, When: "only a person can unblock it", Args: o.UpdateCommand(task.Phase, execlog.Blocked, "--task", task.ID, "--reason", "<reason>")}}
	}
	if gate.Empty(work) && o.History.Head != "" && work.Run.Status() != review.RunFailed {
		offered.Otherwise = append(offered.Otherwise, step.Alternative{Kind: step.IfNoChange, When: "the user agrees that it needs no change", Args: gate.ByUserCommand(o.Ledger, task.ID)})
	}
	if work.Run.Status() == review.RunFailed {
		offered.Otherwise = append(offered.Otherwise, step.Alternative{Kind: step.IfRetest, When: "the failure was not the code's", Args: []string{"verify", o.Arg(), task.ID}})
	}
	o.offer(offered, gate.Dispatch(o.Snapshot, work, packet))
	return nil
}

func (o *Outlook) packetStep(kind step.Kind, summary, id string) step.Step {
	return step.Step{Kind: kind, Subject: id, Summary: summary, Role: step.Implementer, Args: []string{"packet", o.Arg(), id}}
}

// advance offers the one step that takes a task's work further.
func (o *Outlook) advance(work *snapshot.Work) error {
	task, tree, verdict := work.Task, work.Worktree, o.Verdict(work.Task)
	if err := o.ReadUnmerged(work); err != nil {
		return err
	}
	// A merge is how an implementer resolves a conflict, so the next one may finish it.
	underway := o.Underway(task)
	if refusal := underway.Refusal(o.Shell); refusal != nil && underway.Operation != git.Merge {
		return o.offerUnless(step.Step{Subject: task.ID}, refusal)
	}
	failed := gate.NeedsFix(o.Snapshot, work)
	switch {
	case task.Commit() == "" && verdict.Passes() && !failed && !gate.Conflicted(tree) && o.passed(work):
		// A pass can be recorded by hand or out of turn, before any test has run.
		if work.Run.Object == nil && !verdict.Stub() && !gate.Empty(work) && (tree == nil || gate.SetUp(tree)) {
			return o.verify(work)
		}
		return o.finish(work)
	case tree != nil && !gate.SetUp(tree):
		if findings := gate.WorktreeOpen(o.Snapshot, task); findings.Err() != nil {
			return o.offerUnless(step.Step{Subject: task.ID}, findings)
		}
		return o.open(task.ID)
	case gate.Budget(o.Snapshot, task).Exhausted():
		offered := o.checkpoint(task.ID, verdict.Findings(), work.Run)
		if gate.Conflicted(tree) {
			offered.Summary, offered.Otherwise = offered.Summary+" It still conflicts.", nil
		}
		o.offer(offered, nil)
	case gate.Conflicted(tree):
		return o.dispatch(work, step.Resolve, "Give an implementer the merge conflict of "+task.ID)
	case gate.Empty(work) && (task.IsDone() || o.Manual(task)):
		o.offer(o.decide(step.Manual, task.ID, decision.PassByUser(task.ID, "it changed no file"), gate.ByUserCommand(o.Ledger, task.ID)...),
			gate.Record(o.Snapshot, work, &review.Judgement{ByUser: "reason"}, ""))
	case gate.Empty(work):
		return o.dispatch(work, step.Implement, "Give an implementer the packet of "+task.ID+": "+task.Name())
	case failed && o.Manual(task):
		o.offer(step.Step{Subject: task.ID}, diag.List{diag.Fail("TASK_IS_MANUAL", "%s is the user's, and has failed its tests or its audit", task.ID).
			In(verdict.Path).Remedy("the user fixes it and commits")})
	case failed:
		return o.dispatch(work, step.Fix, "Give an implementer the fix round of "+task.ID)
	case work.Run.Object == nil:
		return o.verify(work)
	default:
		return o.audit(work)
	}
	return nil
}

// passed reports a pass that the task can be logged on. A stub needs only that there is still no work.
func (o *Outlook) passed(work *snapshot.Work) bool {
	if o.Verdict(work.Task).Stub() {
		commit := o.History.Stored(o.Verdict(work.Task).Commit())
		return gate.Empty(work) && o.History.Live(commit)
	}
	return gate.Judged(o.Snapshot, work) && (work.Worktree != nil || o.History.Live(o.History.Stored(o.Verdict(work.Task).Commit())))
}

func (o *Outlook) finish(work *snapshot.Work) error {
	h, task := o.History, work.Task
	commit := h.Stored(o.Verdict(task).Commit())
	if work.Worktree != nil && !h.Live(commit) {
		// Merges go one at a time, since each changes what the next is judged by.
		if slices.ContainsFunc(o.Steps, func(offered step.Step) bool { return offered.Kind == step.Merge }) {
			return nil
		}
		meets, err := checkout.GatherMerge(o.Plan, work)
		findings := gate.WorktreeMerge(o.Snapshot, work, meets)
		if refusal := findings.Lead(); refusal != nil && refusal.Code == "UNCOMMITTED_CHANGES" {
			return o.dispatch(work, step.Implement, "Have an implementer commit or remove what is left in the worktree of "+task.ID)
		}
		findings.Add(gate.MergeRejected(o.Snapshot, work.Worktree))
		o.offer(o.mergeStep(task.ID), findings)
		return err
	}
	commit = h.MergeOf(commit)
	offered := step.Step{Kind: step.Done, Subject: task.ID, Summary: "Log " + task.ID + " as DONE", Args: gate.Finish(o.Ledger, task, git.Short(commit))}
	borrowed := gate.Borrowed(o.Snapshot, task, commit)
	if borrowed {
		offered = o.decide(step.Done, task.ID, decision.NoCommit(task.ID), append(offered.Args, "--allow-duplicate-sha")...)
	}
	o.offer(offered, gate.TaskDone(o.Snapshot, task, commit, borrowed))
	return nil
}

func (o *Outlook) verify(work *snapshot.Work) error {
	dirt, err := checkout.CodeDirt(o.Plan, work.Worktree)
	if err != nil {
		return err
	}
	id := work.Task.ID
	if len(dirt) > 0 && !work.Task.IsDone() && !o.Manual(work.Task) {
		return o.dispatch(work, step.Implement, "Have an implementer finish "+id+"; uncommitted: "+diag.Some(dirt))
	}
	offered := step.Step{Kind: step.Verify, Subject: id, Summary: "Run the tests of " + id, Args: []string{"verify", o.Arg(), id}}
	if !work.Task.IsDone() && !o.Manual(work.Task) && gate.Unbegun(o.Snapshot, work) {
		offered.Otherwise = []step.Alternative{{Kind: step.IfPacket, When: "the change to " + diag.Some(work.Files) + " was not this task's work", Args: []string{"packet", o.Arg(), id}}}
	}
	o.offer(offered, gate.Verify(o.Snapshot, work, dirt))
	return nil
}

func (o *Outlook) audit(work *snapshot.Work) error {
	id := work.Task.ID
	text, err := o.Packet(work.Task)
	if err != nil {
		return o.offerUnless(step.Step{Subject: id}, err)
	}
	o.offer(step.Step{
		Kind: step.Audit, Subject: id, Summary: "Give a read-only auditor the audit of " + id, Role: step.Auditor,
		Args: []string{"packet", o.Arg(), id, "--role", string(step.Auditor)},
		Then: []string{"review", "record", o.Arg(), id, "--sha", git.Short(work.Commit), "--input", "-"},
	}, gate.Audit(o.Snapshot, work, text))
	return nil
}
