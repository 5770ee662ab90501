package next

import (
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

func (p *planner) phase(phase *execlog.Phase) error {
	switch {
	case phase.Status() == execlog.Blocked:
		p.unblock(phase.Key(), phase.BlockedReason(), p.UpdateCommand(phase, execlog.Waiting))
		return nil
	case len(phase.Tasks) == 0:
		return p.fillInTasks()
	}
	// Finished work that no longer stands comes first: later tasks build on it.
	stale := p.staleTasks(phase)
	if len(stale) > 0 {
		loss, err := p.facts.LostVerdict.get(Need{Topic: LostVerdict, Tasks: stale})
		if err != nil {
			return err
		}
		if loss != nil {
			p.restore(loss)
			return nil
		}
	}
	commit, corrected := p.unrecordedFix(phase, stale)
	switch {
	case commit != nil:
		p.correction(phase, commit, corrected)
		return nil
	case len(stale) > 0:
		return p.advance(p.Work(stale[0]))
	case len(phase.Unfinished()) > 0:
		return p.tasks(phase)
	}
	return p.pass(phase)
}

// staleTasks lists those that are DONE with no commit, or with a verdict that no longer holds.
func (p *planner) staleTasks(phase *execlog.Phase) (stale []*execlog.Task) {
	if phase.Status() == execlog.Done {
		return nil
	}
	for _, task := range phase.Tasks {
		if task.IsDone() && (task.Commit() == "" || gate.Fresh(p.Snapshot, task) != nil) {
			stale = append(stale, task)
		}
	}
	return stale
}

func (p *planner) unblock(subject, reason string, args []string) {
	p.offer(ask(step.Unblock, subject, decision.Unblock(subject, reason), args...), nil)
}

// blockers asks the user about each blocked task of a phase, which may be nil.
func (p *planner) blockers(phase *execlog.Phase) {
	for _, task := range p.Log.Tasks {
		if task.Phase == phase && task.Status() == execlog.Blocked {
			p.unblock(task.ID, task.BlockedReason(), p.UpdateCommand(phase, execlog.Waiting, "--task", task.ID))
		}
	}
}

func (p *planner) correction(phase *execlog.Phase, commit *git.Commit, task *execlog.Task) {
	short := git.Short(commit.ID)
	p.offer(step.Step{
		Kind:    step.Correction,
		Subject: task.ID,
		Summary: "Record " + short + " as a correction to " + task.ID,
		Args:    p.UpdateCommand(phase, "--correction", short, "--for-task", task.ID),
	}, nil)
}

// unrecordedFix is the oldest commit that can only be a fix to finished work, or nil, and the task that it fixes.
func (p *planner) unrecordedFix(phase *execlog.Phase, stale []*execlog.Task) (*git.Commit, *execlog.Task) {
	failing, failedAt := p.failingTask(stale)
	failed := failing != nil
	if run := p.PhaseEvidence(phase).Latest(); !failed && run.Status() == review.RunFailed {
		failed, failedAt = true, run.Commit()
	}
	tasksLeft := len(phase.Unfinished()) > 0
	for _, commit := range p.History.Stray() {
		// While tasks are left, a commit is theirs unless it follows a failure of finished work.
		if tasksLeft && (!failed || p.History.Saw(failedAt, commit.ID)) {
			continue
		}
		task := failing
		if task == nil {
			task = p.culprit(phase, commit)
		}
		if task != nil && gate.Correction(p.Snapshot, phase, commit.ID, task).Err() == nil {
			return commit, task
		}
	}
	return nil, nil
}

// failingTask is the first stale task, if it has failed its tests or its audit, and the commit last tested.
func (p *planner) failingTask(stale []*execlog.Task) (task *execlog.Task, tested string) {
	if len(stale) == 0 || stale[0].Commit() == "" {
		return nil, ""
	}
	run := p.Evidence(stale[0]).Latest()
	if p.Verdict(stale[0]).Fails() || run.Status() == review.RunFailed {
		return stale[0], run.Commit()
	}
	return nil, ""
}

// culprit is the owner of a fix's files, else the task that the pass blamed, else the last one.
func (p *planner) culprit(phase *execlog.Phase, commit *git.Commit) *execlog.Task {
	suspects := p.History.Owners(p.History.Changed(commit.ID), commit.ID)
	for _, finding := range review.Blocking(p.Pass(phase).Findings()) {
		suspects = append(suspects, finding.Task)
	}
	for _, task := range slices.Backward(phase.Tasks) {
		suspects = append(suspects, task.ID)
	}
	for _, id := range suspects {
		if task := p.Log.Task(id); task != nil && task.Commit() != "" {
			return task
		}
	}
	return nil
}
