package structure

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/format/schedule"
	"pocketto/core/rules/gate"
)

// amendment is how the tasks of a plan in execution change.
type amendment struct{ added, dropped, moved, rewired []string }

func (a *amendment) summary() *jsondoc.Object {
	return jsondoc.New("added", a.added, "dropped", a.dropped, "moved", a.moved, "dependencies_changed", a.rewired)
}

func altersFinished(format string, args ...any) *diag.Finding {
	return diag.Fail("AMEND_ALTERS_FINISHED_WORK", "finished work cannot be amended: "+format, args...)
}

// amend fits an edited plan around the log's progress.
func (r *structuring) amend() error {
	a, tasks := &amendment{}, r.tasksByID()
	var findings diag.List
	findings.Add(gate.PlanOpen(r.Ledger))
	for _, logged := range r.Log.Tasks {
		switch task := tasks[logged.ID]; {
		case task == nil && logged.IsDone():
			findings.Add(altersFinished("%s is DONE, and is missing from the plan", logged.ID).In(r.Layout.Plan.Source.Path).Remedy("put it back; to undo its work, add a task"))
		case task == nil:
			a.dropped = append(a.dropped, logged.ID)
		case r.sameDependencies(task, logged):
		case logged.IsDone():
			findings.Add(altersFinished("%s is DONE, and its dependencies are changed", logged.ID).At(task.Place).Remedy("restore its annotation"))
		default:
			a.rewired = append(a.rewired, logged.ID)
		}
	}
	if err := findings.Err(); err != nil {
		return err
	}
	phases, refusal := r.recut()
	if refusal != nil {
		return refusal
	}
	r.Layout.Phases = phases
	touched := map[int]bool{}
	for i, phase := range r.Layout.Phases {
		for _, task := range phase.Tasks {
			if logged := r.Log.Task(task.ID); logged == nil {
				a.added, touched[i] = append(a.added, task.ID), true
			} else if logged.Phase.Position != i && logged.IsDone() {
				return altersFinished("%s is DONE in phase %d, and phase %d would need it", task.ID, logged.Phase.Order(), i+1).At(task.Place).
					Remedy("remove the new dependency on it")
			} else if logged.Phase.Position != i {
				a.moved, touched[i] = append(a.moved, task.ID), true
			}
		}
	}
	// A pass that was made before a phase gained a task says nothing of it.
	for _, phase := range r.Log.Phases {
		if touched[phase.Position] {
			r.retired = append(r.retired, review.PassFile(phase.Key()))
		}
	}
	r.retireDropped()
	r.amendment, r.rearrange = a, true
	return nil
}

// recut leaves each started phase its tasks, adds those that they now need, and cuts the rest anew.
func (r *structuring) recut() ([]layout.Phase, *diag.Finding) {
	started := 0
	for _, phase := range r.Log.Phases {
		if phase.Started() {
			started = phase.Position + 1
		}
	}
	tasks, placed := r.tasksByID(), map[string]bool{}
	var phases []layout.Phase
	for _, phase := range r.Log.Phases[:started] {
		phases = append(phases, layout.Phase{File: r.fileOf(phase, len(r.Log.Phases)), Tasks: r.members(phase, tasks, placed)})
	}
	rest := r.Layout.Schedule.PhasesWithout(placed)
	if started == 0 {
		return layout.Extend(nil, rest), nil
	}
	last, logged := &phases[started-1], r.Log.Phases[started-1]
	// A task or two join the plan's last phase while it is under way, if it has room.
	hasRoom := len(rest) == 1 && started == len(r.Log.Phases) && !logged.Reviewed() && len(last.Tasks)+len(rest[0]) <= schedule.MaxPhase
	switch {
	case hasRoom, len(last.Tasks) == 0 && len(rest) > 0:
		last.Tasks, rest = append(last.Tasks, rest[0]...), rest[1:]
	case len(last.Tasks) == 0 && len(logged.Corrections) == 0:
		phases = phases[:started-1]
	}
	for i, phase := range phases {
		if len(phase.Tasks) > 0 {
			continue
		}
		refusal := diag.Fail("AMEND_EMPTIES_PHASE", "phase %d would have no task left", i+1).In(r.Layout.Plan.Source.Path)
		if i == started-1 {
			return nil, refusal.Remedy("its corrections must be reviewed in it, so keep or add a task")
		}
		return nil, refusal.Remedy("phase %d has started and keeps its number; keep a task, or first set what is BLOCKED there to WAITING", started)
	}
	return layout.Extend(phases, rest), nil
}

// members places what is left of a phase's tasks, and whatever those need that no earlier phase has.
func (r *structuring) members(phase *execlog.Phase, tasks map[string]*plan.Task, placed map[string]bool) []*plan.Task {
	var found []*plan.Task
	own := map[*plan.Task]bool{}
	for pending := execlog.IDs(phase.Tasks); len(pending) > 0; pending = pending[1:] {
		if id := pending[0]; tasks[id] != nil && !placed[id] {
			placed[id], own[tasks[id]], found = true, true, append(found, tasks[id])
			pending = append(pending, r.Layout.Schedule.Depends[id]...)
		}
	}
	if len(phase.Unfinished()) == 0 {
		return found
	}
	return slices.DeleteFunc(r.Layout.Schedule.Ordered(), func(task *plan.Task) bool { return !own[task] })
}

func (r *structuring) describeAmendment(text *diag.Text) *jsondoc.Object {
	a := r.amendment
	if a == nil {
		a = &amendment{}
	}
	for _, change := range []struct {
		what string
		ids  []string
	}{{"Added", a.added}, {"Dropped", a.dropped}, {"Edited", r.changes.Reworded}, {"New dependencies", a.rewired}, {"In another phase", a.moved}} {
		if len(change.ids) > 0 {
			text.Line("%s: %s", change.what, strings.Join(change.ids, ", "))
		}
	}
	return a.summary().Set("edited", r.changes.Reworded)
}
