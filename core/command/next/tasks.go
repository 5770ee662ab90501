package next

import (
	"slices"
	"strings"

	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/format/schedule"
	"pocketto/core/model/checkout"
	"pocketto/core/model/history"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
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
			o.offer(o.manual(task), gate.Record(o.Snapshot, o.Work(task), &review.Judgement{ByUser: "done"}, ""))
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
		if o.serial && !o.Steps[len(o.Steps)-1].ForUser() {
			idle = nil
			break
		}
	}
	if err := o.start(idle, busy); err != nil {
		return err
	}
	if o.blockers(phase); len(o.Steps) == 0 {
		task := phase.Unfinished()[0]
		o.offer(step.Step{Subject: task.ID}, gate.Ready(o.Ledger, task))
	}
	return nil
}

// blockers asks the user about each blocked task of a phase, which may be nil.
func (o *Outlook) blockers(phase *execlog.Phase) {
	for _, task := range o.Log.Tasks {
		if task.Phase == phase && task.Status() == execlog.Blocked {
			o.offer(o.unblock(task.ID, task.Text("blocked_reason"), o.UpdateCommand(phase, execlog.Waiting, "--task", task.ID)), nil)
		}
	}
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
	agentsBusy := slices.ContainsFunc(o.Steps, func(offered step.Step) bool { return !offered.ForUser() && !offered.Kind.Background() })
	if len(group) > 1 || len(group) == 1 && len(o.Group) > 0 {
		// Uncommitted changes are an implementer's, interrupted in the main checkout.
		dirt, err := checkout.CodeDirt(o.Plan, nil)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(idle, func(task *execlog.Task) bool {
			return slices.ContainsFunc(dirt, func(file string) bool { return history.Declares(o.Declared(task), file) })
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
		if err := o.dispatch(o.Work(task), step.Implement, "Give an implementer the packet of "+task.ID+": "+task.Name()); err != nil {
			return err
		}
		agentsBusy = !o.Steps[len(o.Steps)-1].ForUser()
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
	_, err := checkout.ReadSetup(o.Site)
	return o.offerUnless(step.Step{
		Kind: step.Open, Summary: "Open worktrees for " + strings.Join(ids, ", "), Args: append([]string{"worktree", "open", o.Arg()}, ids...),
	}, err)
}

func (o *Outlook) manual(task *execlog.Task) step.Step {
	packet, _ := o.Packet(task)
	question := task.ID + " (" + task.Name() + ") is yours: see " + o.W.Show(packet.Place.File) + ". Commit any changes for an audit; if it makes none, is it done?"
	return o.decide(step.Manual, task.ID, decision.PassID.Ask(question), gate.ByUserCommand(o.Ledger, task.ID)...)
}
