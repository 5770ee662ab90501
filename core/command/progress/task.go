package progress

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/rules/gate"
)

// TaskMoved is the result of `log update` for a task.
type TaskMoved struct {
	diag.Outcome
	TaskMove
	Phases []*jsondoc.Object `json:"phases"`
}

// TaskMove is a task's change of status.
type TaskMove struct {
	PlanDir   string   `json:"planDir"`
	PhaseFile string   `json:"phaseFile"`
	Level     Level    `json:"level"`
	TaskID    string   `json:"taskId"`
	Name      string   `json:"name"`
	OldStatus string   `json:"oldStatus"`
	NewStatus string   `json:"newStatus"`
	Commit    string   `json:"doneSha" empty:"null"`
	Sharers   []string `json:"shaCollision" empty:"null"` // other tasks at the same commit

	task *execlog.Task
}

// Print gives the text.
func (m *TaskMove) Print(text *diag.Text) {
	detail := git.Short(m.task.Commit()) + m.task.Reason()
	printMove(text, m.task.ID+" "+m.Name, m.OldStatus, m.NewStatus, detail)
}

func moveTaskOf(p *change.Locked, phase *execlog.Phase, move Move) (*TaskMoved, error) {
	task, err := findTaskIn(p, phase, move.Task)
	if err != nil {
		return nil, err
	}
	if move.Status == execlog.Done {
		if err := p.Gather(move.Commit); err != nil {
			return nil, err
		}
	}
	return MoveTask(p, task, move)
}

func findTaskIn(p *change.Locked, phase *execlog.Phase, id string) (*execlog.Task, error) {
	if refusal := gate.HasTasks(p.Ledger, phase); refusal != nil {
		return nil, refusal
	}
	task := p.Log.Task(id)
	if task != nil && task.Phase == phase {
		return task, nil
	}
	refusal := diag.Fail("TASK_NOT_FOUND", "%s is not a task of phase %d", diag.Quoted(id), phase.Order())
	if task != nil {
		return nil, refusal.Remedy("it is in %s", task.Phase.File())
	}
	return nil, refusal.Remedy("name one of: %s", diag.Some(execlog.IDs(phase.Tasks)))
}

// MoveTask moves a task through its gate. For a move to DONE, the commit must have been gathered.
func MoveTask(p *change.Locked, task *execlog.Task, move Move) (*TaskMoved, error) {
	findings := gate.TaskStatus(p.Ledger, task, move.Status)
	if move.Status == execlog.Done {
		findings = gate.TaskDone(p.Snapshot, task, move.Commit, move.AllowDuplicate)
	}
	if err := findings.Err(); err != nil {
		return nil, err
	}
	old, before := task.Status(), task.Content()
	var sharers []string
	if move.Status == execlog.Done && task.Commit() == "" {
		commit := p.History.Resolve(move.Commit)
		sharers = gate.Sharers(p.Snapshot, task, commit)
		task.SetCommit(commit, gate.Borrowed(p.Snapshot, task, commit))
	}
	task.Move(move.Status, move.Reason)
	if task.Content() != before {
		if err := p.SaveLog(); err != nil {
			return nil, err
		}
	}
	moved := Unmoved(p, task)
	moved.OldStatus, moved.Sharers = old, sharers
	return &TaskMoved{Outcome: diag.Outcome{Warnings: findings}, TaskMove: moved, Phases: p.Log.StoredPhases()}, nil
}

// Unmoved is the move of a task that stays as it is.
func Unmoved(p *change.Locked, task *execlog.Task) TaskMove {
	return TaskMove{
		PlanDir:   p.Typed,
		PhaseFile: task.Phase.File(),
		Level:     TaskLevel,
		TaskID:    task.StoredID(),
		Name:      task.Name(),
		OldStatus: task.Status(),
		NewStatus: task.Status(),
		Commit:    task.StoredCommit(),
		task:      task,
	}
}
