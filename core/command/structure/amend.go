// An amendment fits an edited plan around the log's progress. What is DONE stays as it is,
// and where it is. Each phase that has started keeps its tasks, and gains those that they
// now need. The tasks that are left are cut into phases anew.

package structure

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
	"pocketto/core/rules/gate"
)

func altersFinished(format string, args ...any) *diag.Finding {
	return diag.Fail("AMEND_ALTERS_FINISHED_WORK", "finished work cannot be amended: "+format, args...)
}

func (r *structuring) amend() error {
	amendment := &execlog.Amendment{}
	if err := r.findEdits(amendment).Err(); err != nil {
		return err
	}
	phases, refusal := r.recut()
	if refusal != nil {
		return refusal
	}
	r.Layout.Phases = phases
	gainsTasks, refusal := r.findArrivals(amendment)
	if refusal != nil {
		return refusal
	}
	// A pass that was made before a phase gained a task says nothing of it.
	for _, phase := range r.Log.Phases {
		if gainsTasks[phase.Position] {
			r.outdated = append(r.outdated, phase)
		}
	}
	r.retireDropped()
	r.amendment, r.rearrange = amendment, true
	return nil
}

// findEdits notes the log's tasks that are dropped or have other dependencies.
func (r *structuring) findEdits(amendment *execlog.Amendment) (findings diag.List) {
	findings.Add(gate.PlanOpen(r.Ledger))
	tasks := r.tasksByID()
	for _, logged := range r.Log.Tasks {
		switch task := tasks[logged.ID]; {
		case task == nil && logged.IsDone():
			findings.Add(altersFinished("%s is DONE, and is missing from the plan", logged.ID).
				In(r.Layout.Plan.Source.Path).
				Remedy("put it back; to undo its work, add a task"))
		case task == nil:
			amendment.Dropped = append(amendment.Dropped, logged.ID)
		case r.sameDependencies(task, logged):
		case logged.IsDone():
			findings.Add(altersFinished("%s is DONE, and its dependencies are changed", logged.ID).
				At(task.Place).
				Remedy("restore its annotation"))
		default:
			amendment.Rewired = append(amendment.Rewired, logged.ID)
		}
	}
	return findings
}

// findArrivals notes the tasks that are new to their phase, and marks the positions of those phases.
func (r *structuring) findArrivals(amendment *execlog.Amendment) (map[int]bool, *diag.Finding) {
	gainsTasks := map[int]bool{}
	for i, phase := range r.Layout.Phases {
		for _, task := range phase.Tasks {
			switch logged := r.Log.Task(task.ID); {
			case logged == nil:
				amendment.Added = append(amendment.Added, task.ID)
			case logged.Phase.Position == i:
				continue
			case logged.IsDone():
				const message = "%s is DONE in phase %d, and phase %d would need it"
				return nil, altersFinished(message, task.ID, logged.Phase.Order(), i+1).
					At(task.Place).
					Remedy("remove the new dependency on it")
			default:
				amendment.Moved = append(amendment.Moved, task.ID)
			}
			gainsTasks[i] = true
		}
	}
	return gainsTasks, nil
}

// recut is the phases of the amended plan.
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
		phases = append(phases, layout.Phase{File: r.fileOf(phase), Tasks: r.members(phase, tasks, placed)})
	}
	rest := r.Layout.Schedule.PhasesWithout(placed)
	if started == 0 {
		return layout.Extend(nil, rest), nil
	}
	last, logged := &phases[started-1], r.Log.Phases[started-1]
	// A task or two join the plan's last phase while it is under way, if it has room.
	finalUnderway := started == len(r.Log.Phases) && !logged.Reviewed()
	restFits := len(rest) == 1 && len(last.Tasks)+len(rest[0]) <= schedule.MaxPhase
	emptied := len(last.Tasks) == 0
	switch {
	case finalUnderway && restFits, emptied && len(rest) > 0:
		last.Tasks = append(last.Tasks, rest[0]...)
		rest = rest[1:]
	case emptied && len(logged.Corrections) == 0:
		phases = phases[:started-1]
	}
	if refusal := r.emptyPhase(phases, started); refusal != nil {
		return nil, refusal
	}
	return layout.Extend(phases, rest), nil
}

// emptyPhase refuses the first of the started phases that has no task left.
func (r *structuring) emptyPhase(phases []layout.Phase, started int) *diag.Finding {
	number := 1 + slices.IndexFunc(phases, func(phase layout.Phase) bool { return len(phase.Tasks) == 0 })
	if number == 0 {
		return nil
	}
	refusal := diag.Fail("AMEND_EMPTIES_PHASE", "phase %d would have no task left", number).
		In(r.Layout.Plan.Source.Path)
	if number == started {
		return refusal.Remedy("its corrections must be reviewed in it, so keep or add a task")
	}
	return refusal.Remedy("phase %d has started and keeps its number; "+
		"keep a task, or first set what is BLOCKED there to WAITING", started)
}

// members places what is left of a phase's tasks, and whatever those need that no earlier phase has.
func (r *structuring) members(phase *execlog.Phase, tasks map[string]*plan.Task, placed map[string]bool) []*plan.Task {
	var found []*plan.Task
	own := map[*plan.Task]bool{}
	for pending := execlog.IDs(phase.Tasks); len(pending) > 0; pending = pending[1:] {
		task := tasks[pending[0]]
		if task == nil || placed[task.ID] {
			continue
		}
		placed[task.ID], own[task] = true, true
		found = append(found, task)
		pending = append(pending, r.Layout.Schedule.Depends[task.ID]...)
	}
	if len(phase.Unfinished()) == 0 {
		return found
	}
	return slices.DeleteFunc(r.Layout.Schedule.Ordered(), func(task *plan.Task) bool { return !own[task] })
}
