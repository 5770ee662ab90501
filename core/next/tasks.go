package next

import (
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/git"
	"pocketto/core/packet"
	"pocketto/core/plan"
	"pocketto/core/review"
	"pocketto/core/schedule"
	"pocketto/core/state"
	"pocketto/core/workflow"
)

// tasks offers a step for each task that is under way, and starts those that can join them.
func (o *Outlook) tasks(phase *execlog.Phase) error {
	var busy, idle []*execlog.Task
	inMain := o.Claimant(phase)
	for _, task := range o.Startable(phase) {
		switch verdict := o.Verdict(task); {
		case task == inMain || o.InWorktree(task) != nil || inMain == nil && verdict.Passes() && o.History.Live(o.History.Stored(verdict.Commit())) && verdict.Stub():
			busy = append(busy, task)
		case o.Manual(task):
			o.offer(o.manual(task), gate.Workable(o.Snapshot, task))
		default:
			idle = append(idle, task)
		}
	}
	o.Ready = o.startable(phase)
	// Work in the main checkout is finished before anything is merged into it or branched from it.
	if inMain != nil {
		busy, idle = []*execlog.Task{inMain}, nil
	}
	for _, task := range busy {
		work := o.Work(task)
		if work.Worktree != nil {
			o.Group = append(o.Group, task.ID)
		}
		if err := o.advance(work); err != nil {
			return err
		}
		if o.serial && !o.Steps[len(o.Steps)-1].Users() {
			idle = nil
			break
		}
	}
	if err := o.start(idle, busy); err != nil {
		return err
	}
	for _, task := range phase.Unfinished() {
		if task.Status() == execlog.Blocked {
			o.offer(o.unblock(task.ID, task.Text("blocked_reason"), o.Update(phase, execlog.Waiting, "--task", task.ID)), nil)
		}
	}
	if len(o.Steps) == 0 {
		task := phase.Unfinished()[0]
		o.offer(Step{Subject: task.ID}, gate.Ready(o.Snapshot, task))
	}
	return nil
}

// start opens worktrees for the tasks that can run side by side, or else starts one in the main checkout.
func (o *Outlook) start(idle, busy []*execlog.Task) error {
	var group []*execlog.Task
	for _, task := range idle {
		packet, _ := o.Packet(task)
		fits := !o.serial && packet != nil && packet.Incomplete() == nil && len(busy)+len(group) < schedule.MaxPhase &&
			!slices.ContainsFunc(slices.Concat(busy, group), func(other *execlog.Task) bool { return o.collide(task, other) })
		if fits && len(o.Declared(task)) > 0 && gate.WorktreeOpen(o.Snapshot, task).Err() == nil {
			group = append(group, task)
		}
	}
	agentsBusy := slices.ContainsFunc(o.Steps, func(step Step) bool { return !step.Users() && step.Kind != "drain" })
	if len(group) > 1 || len(group) == 1 && len(o.Group) > 0 {
		// Uncommitted changes are an implementer's, interrupted in the main checkout.
		dirt, err := o.CodeDirt(nil)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(idle, func(task *execlog.Task) bool {
			return slices.ContainsFunc(dirt, func(file string) bool { return state.Declares(o.Declared(task), file) })
		}); at < 0 {
			o.Group = append(o.Group, execlog.IDs(group)...)
			return o.open(execlog.IDs(group)...)
		} else if !agentsBusy {
			idle = idle[at:]
		}
	}
	for _, task := range idle {
		if agentsBusy {
			break
		}
		if err := o.dispatch(o.Work(task), "implement", "Give an implementer the packet of "+task.ID+": "+task.Name()); err != nil {
			return err
		}
		agentsBusy = !o.Steps[len(o.Steps)-1].Users()
	}
	return nil
}

// collide is true also of a task that declares nothing, since it may write anything.
func (o *Outlook) collide(a, b *execlog.Task) bool {
	return len(o.Declared(b)) == 0 || slices.ContainsFunc(o.Declared(a), func(mine string) bool {
		return slices.ContainsFunc(o.Declared(b), func(theirs string) bool { return plan.Overlap(mine, theirs) })
	})
}

func (o *Outlook) open(ids ...string) error {
	_, err := o.WorktreeSetup()
	return o.offerUnless(Step{
		Kind: "open", Summary: "Open worktrees for " + strings.Join(ids, ", "), Args: append([]string{"worktree", "open", o.Arg()}, ids...),
	}, err)
}

func (o *Outlook) manual(task *execlog.Task) Step {
	packet, _ := o.Packet(task)
	question := task.ID + " (" + task.Name() + ") is yours: see " + o.W.Show(packet.Place.File) + ". Commit any changes for an audit; if it makes none, is it done?"
	return o.decide("manual", task.ID, gate.Decision{ID: "pass", Question: question}, gate.ByUserCommand(o.Snapshot, task.ID)...)
}

func (o *Outlook) mergeStep(id string) Step {
	return Step{Kind: "merge", Subject: id, Summary: "Merge " + id + " and log it", Args: []string{"worktree", "merge", o.Arg(), id}}
}

func (o *Outlook) dispatch(work *state.Work, kind, summary string) error {
	task := work.Task
	packet, err := o.Packet(task)
	if err != nil {
		return o.offerUnless(Step{Subject: task.ID}, err)
	}
	step := o.packetStep(kind, summary, task.ID)
	if !task.IsDone() {
		step.Otherwise = []Alternative{{"only a person can unblock it", o.Update(task.Phase, execlog.Blocked, "--task", task.ID, "--reason", "<reason>")}}
	}
	if gate.Empty(work) && o.History.Head != "" && work.Run.Status() != review.RunFailed {
		step.Otherwise = append(step.Otherwise, Alternative{"the user agrees that it needs no change", gate.ByUserCommand(o.Snapshot, task.ID)})
	}
	if work.Run.Status() == review.RunFailed {
		step.Otherwise = append(step.Otherwise, Alternative{"the failure was not the code's", []string{"verify", o.Arg(), task.ID}})
	}
	o.offer(step, gate.Dispatch(o.Snapshot, work, packet))
	return nil
}

func (o *Outlook) packetStep(kind, summary, id string) Step {
	return Step{Kind: kind, Subject: id, Summary: summary, Role: packet.Implementer, Args: []string{"packet", o.Arg(), id}}
}

// advance offers the one step that takes a task's work further.
func (o *Outlook) advance(work *state.Work) error {
	task, tree, verdict := work.Task, work.Worktree, o.Verdict(work.Task)
	failed := gate.NeedsFix(o.Snapshot, work)
	switch {
	case task.Commit() == "" && verdict.Passes() && !failed && !gate.Conflicted(tree) && o.passed(work):
		return o.finish(work)
	case tree != nil && !gate.SetUp(tree):
		if findings := gate.WorktreeOpen(o.Snapshot, task); findings.Err() != nil {
			return o.offerUnless(Step{Subject: task.ID}, findings)
		}
		return o.open(task.ID)
	case gate.Budget(o.Snapshot, task).Exhausted():
		o.offer(o.checkpoint(task.ID, verdict.Findings()), nil)
	case gate.Conflicted(tree):
		return o.dispatch(work, "resolve", "Give an implementer the merge conflict of "+task.ID)
	case gate.Empty(work) && (task.IsDone() || o.Manual(task)):
		o.offer(o.decide("manual", task.ID, gate.PassByUser(task.ID, "it changed no file"), gate.ByUserCommand(o.Snapshot, task.ID)...),
			gate.Record(o.Snapshot, work, &review.Judgement{ByUser: "reason"}, ""))
	case gate.Empty(work):
		return o.dispatch(work, "implement", "Give an implementer the packet of "+task.ID+": "+task.Name())
	case failed && o.Manual(task):
		o.offer(Step{Subject: task.ID}, diag.List{diag.Fail("TASK_IS_MANUAL", "%s is the user's, and has failed its tests or its audit", task.ID).
			In(verdict.Path).Remedy("the user fixes it and commits")})
	case failed:
		return o.dispatch(work, "fix", "Give an implementer the fix round of "+task.ID)
	case work.Run.Object == nil:
		return o.verify(work)
	default:
		return o.audit(work)
	}
	return nil
}

// passed reports a pass that the task can be logged on. A stub needs only that there is still no work.
func (o *Outlook) passed(work *state.Work) bool {
	if o.Verdict(work.Task).Stub() {
		commit := o.History.Stored(o.Verdict(work.Task).Commit())
		return gate.Empty(work) && o.History.Live(commit)
	}
	return gate.Judged(o.Snapshot, work) && (work.Worktree != nil || o.History.Live(o.History.Stored(o.Verdict(work.Task).Commit())))
}

func (o *Outlook) finish(work *state.Work) error {
	h, task := o.History, work.Task
	commit := h.Stored(o.Verdict(task).Commit())
	if work.Worktree != nil && !h.Live(commit) {
		// Merges go one at a time, since each changes what the next is judged by.
		if slices.ContainsFunc(o.Steps, func(step Step) bool { return step.Kind == "merge" }) {
			return nil
		}
		findings, err := workflow.MergeRefusals(o.Snapshot, work)
		if refusal := findings.Lead(); refusal != nil && refusal.Code == "UNCOMMITTED_CHANGES" {
			return o.dispatch(work, "implement", "Have an implementer commit or remove what is left in the worktree of "+task.ID)
		}
		o.offer(o.mergeStep(task.ID), findings)
		return err
	}
	commit = h.MergeOf(commit)
	step := Step{Kind: "done", Subject: task.ID, Summary: "Log " + task.ID + " as DONE", Args: gate.Finish(o.Snapshot, task, git.Short(commit))}
	borrowed := gate.Borrowed(o.Snapshot, task, commit)
	if borrowed {
		step = o.decide("done", task.ID, gate.NoCommit(task.ID), append(step.Args, "--allow-duplicate-sha")...)
	}
	o.offer(step, gate.TaskDone(o.Snapshot, task, commit, borrowed))
	return nil
}

func (o *Outlook) verify(work *state.Work) error {
	dirt, err := o.CodeDirt(work.Worktree)
	if err != nil {
		return err
	}
	id := work.Task.ID
	if len(dirt) > 0 && !work.Task.IsDone() && !o.Manual(work.Task) {
		return o.dispatch(work, "implement", "Have an implementer finish "+id+"; uncommitted: "+diag.Some(dirt))
	}
	o.offer(Step{Kind: "verify", Subject: id, Summary: "Run the tests of " + id, Args: []string{"verify", o.Arg(), id}}, gate.Verify(o.Snapshot, work, dirt))
	return nil
}

func (o *Outlook) audit(work *state.Work) error {
	id := work.Task.ID
	text, err := o.Packet(work.Task)
	if err != nil {
		return o.offerUnless(Step{Subject: id}, err)
	}
	o.offer(Step{
		Kind: "audit", Subject: id, Summary: "Give a read-only auditor the audit of " + id, Role: packet.Auditor,
		Args: []string{"packet", o.Arg(), id, "--role", packet.Auditor},
		Then: []string{"review", "record", o.Arg(), id, "--sha", git.Short(work.Commit), "--input", "-"},
	}, gate.Audit(o.Snapshot, work, text))
	return nil
}
