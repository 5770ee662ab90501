package lifecycle

import (
	"strings"
	"time"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/journal"
	"pocketto/core/jsondoc"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/workflow"
	"pocketto/core/world"
)

// planOf finds the plan's folder in this project, whatever clone the journal names.
func planOf(spec *state.Site, stored string) (*state.Site, error) {
	for _, candidate := range []string{stored, store.Artifacts + "/plans/" + spec.ID(), "../../plans/" + spec.ID(), "."} {
		dir, err := spec.Locate(spec.W, spec.Dir, candidate)
		if err != nil {
			return nil, err
		}
		log, _ := spec.W.Stat(world.Join(dir, execlog.File))
		if dir != "" && strings.HasSuffix(dir, "/"+spec.ID()) && (log.Exists() || candidate == stored && dir != spec.Dir) {
			return state.At(spec.W, dir)
		}
	}
	return nil, nil
}

// Repair applies to the log the events that it has not seen.
func Repair(w *world.World, specDir string) (*diag.Report, error) {
	spec, j, err := state.FindJournal(w, specDir)
	if err != nil {
		return nil, err
	}
	site, err := planOf(spec, j.Plan.Text("plan_dir"))
	if err != nil {
		return nil, err
	}
	if site == nil {
		return nil, diag.Fail("LIFECYCLE_PLAN_DIR_REQUIRED", "this project has no plan with a log for this journal").At(j.Where(j.Plan, "plan_dir")).
			Remedy("put the plan in %s/plans/%s and run `log init`", store.Artifacts, spec.ID())
	}
	folder, err := site.Lock()
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	if _, j, err = state.FindJournal(w, specDir); err != nil {
		return nil, err
	}
	snapshot, err := site.Open()
	if refusal := diag.Of(err).Lead(); refusal != nil && (refusal.Code == "NO_LOG" || refusal.Code == "LOG_JSON_UNPARSEABLE") {
		refusal.Code = "LIFECYCLE_REPAIR_STATE_UNRECOVERABLE"
		return nil, refusal.Remedy("the journal holds no tasks, so it cannot rebuild the log; recover log.json from git")
	}
	if err != nil {
		return nil, err
	}
	report := &diag.Report{}
	changes, err := project(snapshot, j, &report.Warnings)
	if err == nil && changes != nil {
		err = snapshot.Log.Save(folder)
	}
	if err != nil {
		return nil, err
	}
	if report.Text.Indented("", strings.Join(changes, "\n")); changes == nil {
		report.Text.Line("The log agrees with the journal.")
	}
	report.Data = jsondoc.New(
		"plan_id", j.PlanID(), "plan_dir", site.Dir, "log_path", site.Path(execlog.File),
		"revision", j.Revision(), "journal_length", len(j.Events), "changes", changes,
	)
	return report, nil
}

// project only ever moves the log forward, and never past an unfinished task.
func project(s *state.Snapshot, j *journal.Journal, warnings *diag.List) (changes []string, err error) {
	log := s.Log
	for _, phase := range log.Phases {
		status := phase.Status()
		if j.Completion(phase.File()) != nil && !phase.Reviewed() && !phase.Bool(workflow.LeftReviewKey) && status != execlog.Blocked {
			status = execlog.Review
		}
		if j.Closed() || j.Closing(phase.Key()) != nil {
			status = execlog.Done
		}
		if status != phase.Status() && len(phase.Unfinished()) > 0 {
			warnings.Add(diag.Warn("log-behind-journal", "the journal has %s as %s, but its tasks are not all DONE, so it stays %s", phase.Key(), status, phase.Status()).
				At(log.Where(phase.Object, "status")).Remedy("finish them, or recover log.json from git"))
		} else if status != phase.Status() {
			changes = append(changes, phase.Key()+": "+phase.Status()+" → "+status)
			phase.Set("status", status)
		}
		if branches := j.Plan.Child("phases").Child(phase.Key()); log.Stacked() && phase.Branch() == "" && branches.Text("branch") != "" {
			changes = append(changes, phase.Key()+": branch "+branches.Text("branch"))
			phase.Set("branch", branches.Text("branch"), "base_branch", branches.Text("base_branch"))
		}
	}
	if closed := j.Last(journal.PlanClosed, nil); closed != nil && log.Status() != execlog.Done && log.Open() == nil {
		now, err := s.W.Now()
		if err != nil {
			return nil, err
		}
		if at, ok := store.ParseTimestamp(closed.Text("occurred_at")); ok {
			now = at.In(now.Location())
		}
		if log.Header.Set("status", execlog.Done); log.Header.Text("date_completed") == "" {
			log.Header.Set("date_completed", now.Format(time.DateOnly))
		}
		changes = append(changes, "plan: IN_PROGRESS → DONE")
	}
	return changes, nil
}
