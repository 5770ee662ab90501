package structure

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/rules/gate"
)

// reconcileLog decides what becomes of an existing log: it stays, is amended, or starts over.
func (r *structuring) reconcileLog() error {
	if r.Log != nil && r.Log.Generation() > execlog.Pipeline {
		return r.Log.Current()
	}
	if r.Reset {
		r.rebuilt, r.rearrange = true, true
		return r.mayStartOver()
	}
	progress := r.Log.HasProgress()
	outdated := r.Log.Generation() < execlog.Pipeline
	mayReplace := r.Force && !progress
	upgrades := outdated && mayReplace && r.Log.Shape() == nil
	if err := r.Usable(r.Log); err != nil && !upgrades {
		return err
	}
	difference := r.graphDifference()
	file := r.Layout.Plan.Source.Path
	rerun := func(flag string) string { return r.Command("structure", r.W.Show(file), flag) }
	switch {
	case mayReplace && (r.sourceChanged || outdated):
	case difference == "":
		r.keepPhases()
		if closed := gate.PlanOpen(r.Ledger); closed != nil && r.rearrange {
			return closed
		}
		return nil
	case r.Amend:
		return r.amend()
	case progress:
		const message = "the plan no longer matches its log, which has progress: %s"
		return diag.Fail("ACTIVE_PLAN_PROGRESS_EXISTS", message, difference).
			In(file).
			Remedy("keep the progress: %s\nor discard it: %s", rerun("--amend"), rerun("--reset"))
	case r.sourceChanged:
		return diag.Fail("ACTIVE_PLAN_SOURCE_CHANGED", "the plan no longer matches its log: %s", difference).
			In(file).
			Remedy("nothing is done yet, so rebuild the log: %s", rerun("--force"))
	}
	r.rebuilt, r.rearrange = true, true
	r.retireDropped()
	return nil
}

// graphDifference says how the plan's graph departs from the log's, or is empty.
func (r *structuring) graphDifference() string {
	for _, task := range r.Layout.Plan.Tasks {
		logged := r.Log.Task(task.ID)
		if logged == nil {
			return task.ID + " is new"
		}
		if !r.sameDependencies(task, logged) {
			return "the dependencies of " + task.ID + " changed"
		}
	}
	if dropped := r.dropped(); len(dropped) > 0 {
		return dropped[0].ID + " is gone"
	}
	for i, phase := range r.Layout.Phases {
		for _, task := range phase.Tasks {
			if r.Log.Task(task.ID).Phase.Position != i && !r.Log.Amended() {
				return task.ID + " falls in another phase"
			}
		}
	}
	return ""
}

func (r *structuring) sameDependencies(task *plan.Task, logged *execlog.Task) bool {
	now := slices.Clone(r.Layout.Schedule.Depends[task.ID])
	before := execlog.IDs(r.Depends(logged))
	slices.Sort(now)
	slices.Sort(before)
	// pocketto-pi records nothing for a task that only says [parallel:].
	neitherNamesAny := len(before) == 0 && len(task.Depends) == 0
	return slices.Equal(now, before) || neitherNamesAny
}

func (r *structuring) tasksByID() map[string]*plan.Task {
	tasks := map[string]*plan.Task{}
	for _, task := range r.Layout.Plan.Tasks {
		tasks[task.ID] = task
	}
	return tasks
}

// dropped lists the log's tasks that the plan no longer has.
func (r *structuring) dropped() []*execlog.Task {
	tasks := r.tasksByID()
	inPlan := func(task *execlog.Task) bool { return tasks[task.ID] != nil }
	return slices.DeleteFunc(slices.Clone(r.Log.Tasks), inPlan)
}

func (r *structuring) retireDropped() {
	for _, task := range r.dropped() {
		r.retireReviews(task.ID)
	}
}

// keepPhases takes the phases from the log, whose graph is the plan's.
func (r *structuring) keepPhases() {
	tasks := r.tasksByID()
	r.Layout.Phases = nil
	for _, phase := range r.Log.Phases {
		kept := layout.Phase{File: r.fileOf(phase)}
		for _, logged := range phase.Tasks {
			task := tasks[logged.ID]
			kept.Tasks = append(kept.Tasks, task)
			renamed := r.sourceChanged && logged.Name() != task.Name
			if renamed || logged.PacketFile() != layout.TaskFile(task) {
				r.rearrange = true
			}
		}
		if len(kept.Tasks) > 0 {
			r.Layout.Phases = append(r.Layout.Phases, kept)
		}
		if kept.File != phase.File() {
			r.rearrange = true
		}
	}
}

// fileOf keeps a phase's file, unless the plan is only now getting a layout.
func (r *structuring) fileOf(phase *execlog.Phase) string {
	switch {
	case strings.HasPrefix(phase.File(), layout.Dir+"/"):
		return phase.File()
	case len(r.Log.Phases) == 1:
		return layout.IndexFile
	}
	return layout.PhaseFile(phase.Position + 1)
}

// mayStartOver refuses to reset what the journal has published as closed.
func (r *structuring) mayStartOver() error {
	j, _, err := r.Journal()
	if err != nil || j == nil {
		return err
	}
	if j.Closed() || j.Last(journal.PhaseClosed, nil) != nil {
		const message = "the journal has closed this plan or a phase of it, and that cannot be undone"
		return diag.Fail("LIFECYCLE_BAD_STATE", message).
			In(j.Source.Path).
			Remedy("change what is left with --amend, recover a damaged log from git, " +
				"or copy the plan and spec to folders of a new name")
	}
	if event := j.Last(journal.PhaseComplete, nil); event != nil {
		const message = "the journal keeps the events of the run that is discarded, up to %s"
		r.Warnings.Add(diag.Warn("events-remain", message, event.ID()).
			In(j.Source.Path).
			Remedy("tell whoever relies on them that those phases start over"))
	}
	return nil
}
