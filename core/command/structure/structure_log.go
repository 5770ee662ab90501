package structure

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/command/change"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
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
	if err := r.Usable(r.Log); err != nil && (!outdated || !r.Force || progress || r.Log.Shape() != nil) {
		return err
	}
	difference := r.graphDifference()
	rerun := func(flag string) string { return r.Command("structure", r.W.Show(r.Layout.Plan.Source.Path), flag) }
	switch {
	case r.Force && !progress && (r.sourceChanged || outdated):
	case difference == "":
		r.keepPhases()
		if closed := gate.PlanOpen(r.Ledger); closed != nil && r.rearrange {
			return closed
		}
		return nil
	case r.Amend:
		return r.amend()
	case progress:
		return diag.Fail("ACTIVE_PLAN_PROGRESS_EXISTS", "the plan no longer matches its log, which has progress: %s", difference).In(r.Layout.Plan.Source.Path).
			Remedy("keep the progress: %s\nor discard it: %s", rerun("--amend"), rerun("--reset"))
	case r.sourceChanged:
		return diag.Fail("ACTIVE_PLAN_SOURCE_CHANGED", "the plan no longer matches its log: %s", difference).In(r.Layout.Plan.Source.Path).
			Remedy("nothing is done yet, so rebuild the log: %s", rerun("--force"))
	}
	r.rebuilt, r.rearrange = true, true
	r.retireDropped()
	return nil
}

// graphDifference says how the plan's graph departs from the log's, or is empty.
func (r *structuring) graphDifference() string {
	for _, task := range r.Layout.Plan.Tasks {
		if logged := r.Log.Task(task.ID); logged == nil {
			return task.ID + " is new"
		} else if !r.sameDependencies(task, logged) {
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
	now, before := slices.Clone(r.Layout.Schedule.Depends[task.ID]), execlog.IDs(r.Depends(logged))
	slices.Sort(now)
	slices.Sort(before)
	// pocketto-pi records nothing for a task that only says [parallel:].
	return slices.Equal(now, before) || len(before) == 0 && len(task.Depends) == 0
}

func (r *structuring) tasksByID() map[string]*plan.Task {
	tasks := map[string]*plan.Task{}
	for _, task := range r.Layout.Plan.Tasks {
		tasks[task.ID] = task
	}
	return tasks
}

func (r *structuring) dropped() []*execlog.Task {
	tasks := r.tasksByID()
	return slices.DeleteFunc(slices.Clone(r.Log.Tasks), func(task *execlog.Task) bool { return tasks[task.ID] != nil })
}

func (r *structuring) retireDropped() {
	for _, task := range r.dropped() {
		r.retired = append(r.retired, review.VerdictFile(task.ID), review.EvidenceFile(task.ID))
	}
}

// keepPhases takes the phases from the log, whose graph is the plan's.
func (r *structuring) keepPhases() {
	tasks := r.tasksByID()
	r.Layout.Phases = nil
	for _, phase := range r.Log.Phases {
		kept := layout.Phase{File: r.fileOf(phase, len(r.Log.Phases))}
		for _, task := range phase.Tasks {
			kept.Tasks = append(kept.Tasks, tasks[task.ID])
			r.rearrange = r.rearrange || task.Name() != tasks[task.ID].Name && r.sourceChanged || task.Text("file") != layout.TaskFile(tasks[task.ID])
		}
		if len(kept.Tasks) > 0 {
			r.Layout.Phases = append(r.Layout.Phases, kept)
		}
		r.rearrange = r.rearrange || kept.File != phase.File()
	}
}

// fileOf keeps a phase's file, unless the plan is only now getting a layout.
func (r *structuring) fileOf(phase *execlog.Phase, phases int) string {
	switch {
	case strings.HasPrefix(phase.File(), layout.Dir+"/"):
		return phase.File()
	case phases == 1:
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
	if !j.Closed() && j.Last(journal.PhaseClosed, nil) == nil {
		if event := j.Last(journal.PhaseComplete, nil); event != nil {
			r.Warnings.Add(diag.Warn("events-remain", "the journal keeps the events of the run that is discarded, up to %s", event.ID()).In(j.Source.Path).
				Remedy("tell whoever relies on them that those phases start over"))
		}
		return nil
	}
	return diag.Fail("LIFECYCLE_BAD_STATE", "the journal has closed this plan or a phase of it, and that cannot be undone").In(j.Source.Path).
		Remedy("change what is left with --amend, recover a damaged log from git, or copy the plan and spec to folders of a new name")
}

// startOver backs the log up, and clears away the reviews of the run that it recorded.
func (r *structuring) startOver(folder *store.Folder) error {
	entries, err := r.W.List(r.Path(review.Dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name; entry.Kind == "file" && (strings.HasSuffix(name, ".json") || strings.HasPrefix(name, "closeout-")) {
			r.retired = append(r.retired, review.Dir+"/"+name)
		}
	}
	r.retired = append(r.retired, closeout.File)
	if lost := r.LostLog(); lost != nil {
		backup, err := folder.Backup(execlog.File, lost.Content)
		if r.backups = append(r.backups, backup); err != nil {
			return err
		}
	}
	if err := folder.Forget(""); err != nil {
		return err
	}
	old, _, err := store.ReadBytes(r.W, r.Path(execlog.File))
	if err != nil {
		return err
	}
	fresh, err := change.NewLog(r.Site)
	if err != nil {
		return err
	}
	fresh.Arrange(r.Layout.Outlines(), false)
	r.keepStack(fresh)
	if r.Log = fresh; old != "" && old != jsondoc.Pretty(fresh.Object) {
		backup, err := folder.Backup(execlog.File, old)
		r.backups = append(r.backups, backup)
		return err
	}
	return nil
}

// keepStack gives a log that starts over the branches of the one before.
func (r *structuring) keepStack(fresh *execlog.Log) {
	if r.Log != nil && r.Log.Stacked() {
		fresh.Stack(r.Log.Header.Child("phase_branches"), r.StackBranch("phase-1"))
	}
}

func (r *structuring) saveLog(folder *store.Folder) error {
	switch {
	case !r.rearrange:
		return nil
	case r.Reset:
	case r.rebuilt:
		r.Log.Header.Set("status", execlog.InProgress, "pipeline", execlog.Pipeline).Delete("amendments")
		r.Log.Set("phases", []any{})
		r.Log.Refresh()
		r.Log.Arrange(r.Layout.Outlines(), false)
		r.keepStack(r.Log)
	default:
		// An amendment that was stopped before the index is in the log already.
		before := jsondoc.Compact(r.Log.Object)
		if r.Log.Arrange(r.Layout.Outlines(), false); r.Log.Amended() && jsondoc.Compact(r.Log.Object) == before {
			return nil
		}
	}
	if r.amendment != nil {
		today, err := store.Today(r.W)
		if err != nil {
			return err
		}
		r.Log.Header.Append("amendments", jsondoc.New("date", today).Merge(r.amendment.summary()))
	}
	return folder.Write(execlog.File, r.Log.Encode())
}
