package next

import (
	"slices"
	"strings"

	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
	"pocketto/core/model/history"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// tasks offers a step for each task that is under way, and starts those that can join them.
func (p *planner) tasks(phase *execlog.Phase) error {
	busy, idle, manual := p.sortTasks(phase)
	untested := gate.Foundation(p.Snapshot, phase) != nil
	if untested {
		idle, manual = nil, nil
		busy = slices.DeleteFunc(busy, func(task *execlog.Task) bool { return gate.Held(p.Snapshot, task) })
	}
	for _, task := range manual {
		p.askForManual(task)
	}
	p.outlook.Ready = p.ready(phase)
	for _, task := range busy {
		work := p.Work(task)
		if work.Worktree != nil {
			p.outlook.Group = append(p.outlook.Group, task.ID)
		}
		if err := p.advance(work); err != nil {
			return err
		}
		if p.serial && p.lastStep().ForAgent() {
			idle = nil
			break
		}
	}
	if err := p.start(idle, busy); err != nil {
		return err
	}
	// One run serves a whole group, so it waits for the merges that are still to come.
	if untested && !p.agentsBusy() {
		if err := p.testPhase(phase); err != nil {
			return err
		}
	}
	p.blockers(phase)
	if len(p.outlook.Steps) == 0 {
		waiting := phase.Unfinished()[0]
		p.offer(step.Step{Subject: waiting.ID}, gate.Ready(p.Ledger, waiting))
	}
	return nil
}

// sortTasks divides the tasks that wait for nothing into those under way, those to start, and the user's own.
func (p *planner) sortTasks(phase *execlog.Phase) (busy, idle, manual []*execlog.Task) {
	inMain := p.Claimant(phase)
	for _, task := range p.Startable(phase) {
		underWay := task == inMain || p.InWorktree(task) != nil
		switch {
		case underWay || inMain == nil && p.passedUnchanged(task):
			busy = append(busy, task)
		case p.Manual(task):
			manual = append(manual, task)
		default:
			idle = append(idle, task)
		}
	}
	// Work in the main checkout is finished before anything is merged into it or branched from it.
	if inMain != nil {
		return []*execlog.Task{inMain}, nil, manual
	}
	return busy, idle, manual
}

// passedUnchanged reports a task that was passed as needing no change, on this line of work.
func (p *planner) passedUnchanged(task *execlog.Task) bool {
	verdict := p.Verdict(task)
	return verdict.Passes() && verdict.Stub() && p.History.Live(p.reviewedCommit(task))
}

// ready lists the tasks of a phase, which may be nil, that an implementer could start.
func (p *planner) ready(phase *execlog.Phase) []*execlog.Task {
	if phase == nil || phase.Status() == execlog.Blocked || gate.Foundation(p.Snapshot, phase) != nil {
		return nil
	}
	return slices.DeleteFunc(p.Startable(phase), p.Manual)
}

func (p *planner) askForManual(task *execlog.Task) {
	packet, _ := p.Packet(task) // it was read, since it says [manual]
	question := task.ID + " (" + task.Name() + ") is yours: see " + p.Show(packet.Place.File) +
		". Commit any changes for an audit; if it makes none, is it done?"
	p.askToPass(p.Work(task), decision.PassID.Ask(question))
}

// start opens worktrees for the tasks that can run side by side, or else starts one in the main checkout.
func (p *planner) start(idle, busy []*execlog.Task) error {
	group := p.sideBySide(idle, busy)
	joinsOthers := len(group) == 1 && len(p.outlook.Group) > 0
	if len(group) > 1 || joinsOthers {
		interrupted, err := p.interruptedAmong(idle)
		if err != nil {
			return err
		}
		if interrupted < 0 {
			p.outlook.Group = append(p.outlook.Group, execlog.IDs(group)...)
			return p.open(execlog.IDs(group)...)
		}
		idle = idle[interrupted:]
	}
	if p.agentsBusy() {
		return nil
	}
	for _, task := range idle {
		err := p.dispatch(p.Work(task), implement(task))
		if err != nil || p.lastStep().ForAgent() {
			return err
		}
	}
	return nil
}

func (p *planner) agentsBusy() bool {
	return p.offers(func(s step.Step) bool { return s.ForAgent() && !s.Kind.Background() })
}

// sideBySide picks the idle tasks that can have worktrees, and share no file with each other or the busy ones.
func (p *planner) sideBySide(idle, busy []*execlog.Task) (group []*execlog.Task) {
	if p.serial {
		return nil
	}
	for _, task := range idle {
		running := slices.Concat(busy, group)
		if len(running) >= schedule.MaxPhase {
			break
		}
		collides := func(other *execlog.Task) bool { return p.collide(task, other) }
		if !slices.ContainsFunc(running, collides) && p.fitForWorktree(task) {
			group = append(group, task)
		}
	}
	return group
}

func (p *planner) fitForWorktree(task *execlog.Task) bool {
	packet, _ := p.Packet(task)
	dispatchable := packet != nil && packet.Incomplete() == nil
	return dispatchable && len(p.Declared(task)) > 0 && gate.WorktreeOpen(p.Snapshot, task).Err() == nil
}

// collide is true also when the other task declares nothing, since it may write anything.
func (p *planner) collide(task, other *execlog.Task) bool {
	theirs := p.Declared(other)
	overlaps := func(mine string) bool {
		return slices.ContainsFunc(theirs, func(path string) bool { return plan.Overlap(mine, path) })
	}
	return len(theirs) == 0 || slices.ContainsFunc(p.Declared(task), overlaps)
}

// interruptedAmong is the position of the first task that has uncommitted changes in the main checkout, or -1.
// They are an implementer's, who was interrupted there.
func (p *planner) interruptedAmong(tasks []*execlog.Task) (int, error) {
	dirt, err := p.dirt(nil)
	hasDirt := func(task *execlog.Task) bool {
		return slices.ContainsFunc(dirt, func(file string) bool { return history.Declares(p.Declared(task), file) })
	}
	return slices.IndexFunc(tasks, hasDirt), err
}

func (p *planner) open(ids ...string) error {
	findings, err := p.facts.Setup.get(Need{Topic: Setup})
	if err != nil {
		return err
	}
	p.offer(step.Step{
		Kind:    step.Open,
		Summary: "Open worktrees for " + strings.Join(ids, ", "),
		Args:    append([]string{"worktree", "open", p.Arg()}, ids...),
	}, findings)
	return nil
}
