package workflow

import (
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/jsondoc"
	"pocketto/core/layout"
	"pocketto/core/plan"
	"pocketto/core/review"
	"pocketto/core/schedule"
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
	findings.Add(gate.PlanOpen(r.Snapshot))
	for _, logged := range r.Log.Tasks {
		switch task := tasks[logged.ID]; {
		case task == nil && logged.IsDone():
			findings.Add(altersFinished("%s is DONE, and is missing from the plan", logged.ID).In(r.layout.Plan.Source.Path).Remedy("put it back; to undo its work, add a task"))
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
	r.layout.Phases = r.recut()
	touched := map[int]bool{}
	for i, phase := range r.layout.Phases {
		for _, task := range phase.Tasks {
			if logged := r.Log.Task(task.ID); logged == nil {
				a.added, touched[i] = append(a.added, task.ID), true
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
func (r *structuring) recut() []layout.Phase {
	tasks, graph := r.tasksByID(), r.layout.Schedule
	started := 0
	for _, phase := range r.Log.Phases {
		if phase.Started() {
			started = phase.Position + 1
		}
	}
	placed := map[string]bool{}
	var phases []layout.Phase
	for _, phase := range r.Log.Phases[:started] {
		members := map[string]bool{}
		for pending := execlog.IDs(phase.Tasks); len(pending) > 0; pending = pending[1:] {
			if id := pending[0]; tasks[id] != nil && !placed[id] {
				placed[id], members[id] = true, true
				pending = append(pending, graph.Depends[id]...)
			}
		}
		if len(members) > 0 {
			kept := slices.DeleteFunc(graph.Ordered(), func(task *plan.Task) bool { return !members[task.ID] })
			phases = append(phases, layout.Phase{File: r.fileOf(phase, len(r.Log.Phases)), Tasks: kept})
		}
	}
	rest := graph.PhasesWithout(placed)
	// A task or two join the phase that is under way, if it has room.
	if last := len(phases) - 1; len(rest) == 1 && last >= 0 && last == len(r.Log.Phases)-1 && !r.Log.Phases[last].Reviewed() &&
		len(phases[last].Tasks)+len(rest[0]) <= schedule.MaxPhase {
		phases[last].Tasks, rest = append(phases[last].Tasks, rest[0]...), nil
	}
	return layout.Extend(phases, rest)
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
