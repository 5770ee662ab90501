// Package lifecycle holds the commands on a spec's folder: bringing the log in line
// with its journal, migration, and an adapter's data.
package lifecycle

import (
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/rules/gate"
)

// planOf finds the plan's folder in this project, whatever clone the journal names.
func planOf(spec *locate.Site, stored string) (*locate.Site, error) {
	for _, candidate := range []string{stored, store.Artifacts + "/plans/" + spec.ID(), "../../plans/" + spec.ID(), "."} {
		dir, err := spec.Locate(spec.W, spec.Dir, candidate)
		if err != nil {
			return nil, err
		}
		if !strings.HasSuffix(dir, "/"+spec.ID()) {
			continue
		}
		log, err := spec.W.Stat(world.Join(dir, execlog.File))
		if err != nil {
			return nil, err
		}
		if log.Exists() || candidate == stored && dir != spec.Dir {
			return locate.At(spec.W, dir)
		}
	}
	return nil, nil
}

// Repaired is the result of `lifecycle repair`.
type Repaired struct {
	diag.Outcome
	PlanID        string   `json:"plan_id"`
	PlanDir       string   `json:"plan_dir"`
	LogPath       string   `json:"log_path"`
	Revision      int      `json:"revision"`
	JournalLength int      `json:"journal_length"`
	Changes       []string `json:"changes"`
}

// Print gives a line to each change.
func (r *Repaired) Print(text *diag.Text) {
	text.Indented("", strings.Join(r.Changes, "\n"))
	if r.Changes == nil {
		text.Line("The log agrees with the journal.")
	}
}

// Repair applies to the log the events that it has not seen.
func Repair(w *world.World, specDir string) (*Repaired, error) {
	spec, j, err := locate.FindJournal(w, specDir)
	if err != nil {
		return nil, err
	}
	if err := j.BelongsTo(spec.ID()); err != nil {
		return nil, err
	}
	site, err := planOf(spec, j.Plan.Text("plan_dir"))
	if err != nil {
		return nil, err
	}
	if site == nil {
		return nil, diag.Fail("LIFECYCLE_PLAN_DIR_REQUIRED", "this project has no plan with a log for this journal").
			At(j.Where(j.Plan, "plan_dir")).
			Remedy("put the plan in %s/plans/%s and run `log init`", store.Artifacts, spec.ID())
	}
	folder, err := site.Lock()
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	if _, j, err = locate.FindJournal(w, specDir); err != nil {
		return nil, err
	}
	snapshot, err := load.Usable(site)
	if refusal := diag.Of(err).Lead(); refusal != nil && (refusal.Code == "NO_LOG" || refusal.Code == "LOG_JSON_UNPARSEABLE") {
		refusal.Code = "LIFECYCLE_REPAIR_STATE_UNRECOVERABLE"
		return nil, refusal.Remedy("the journal holds no tasks, so it cannot rebuild the log; recover log.json from git")
	}
	if err != nil {
		return nil, err
	}
	result := &Repaired{
		PlanID: j.PlanID(), PlanDir: site.Dir, LogPath: site.Path(execlog.File),
		Revision: j.Revision(), JournalLength: len(j.Events),
	}
	result.Changes, err = catchUp(snapshot, j, &result.Warnings)
	if err == nil && result.Changes != nil {
		err = folder.Write(execlog.File, snapshot.Log.Encode())
		if failure := diag.Of(err).Lead(); failure != nil {
			failure.Code = "LIFECYCLE_REPAIR_FAILED"
		}
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// obstacle says why a phase cannot follow the journal, or is empty.
func obstacle(s *load.Plan, phase *execlog.Phase, status string) (string, error) {
	switch {
	case status == phase.Status():
		return "", nil
	case len(phase.Unfinished()) > 0:
		return "its tasks are not all DONE", nil
	case status == execlog.Done:
		return "", nil
	}
	// After a reset, the event is about work that the log no longer holds.
	if err := s.Gather(); err != nil {
		return "", err
	}
	if refusal := gate.PassCurrent(s.Snapshot, phase); refusal != nil && !refusal.Warning {
		return refusal.Message, nil
	}
	return "", nil
}

// moveForward marks a review as proven only if it had its test run, which that of an earlier release had not.
func moveForward(s *load.Plan, phase *execlog.Phase, status string) {
	if status == execlog.Review && !s.PhaseEvidence(phase).Missing() {
		phase.Move(status, "")
	} else {
		phase.Set("status", status)
	}
}

// catchUp only ever moves the log forward, and never past unfinished or unreviewed work.
func catchUp(s *load.Plan, j *journal.Journal, warnings *diag.List) (changes []string, err error) {
	log := s.Log
	for _, phase := range log.Phases {
		status := phase.Status()
		neverInReview := !phase.Reviewed() && !phase.Bool(execlog.LeftReviewKey)
		if j.Completion(phase.File()) != nil && neverInReview && status != execlog.Blocked {
			status = execlog.Review
		}
		if j.Closed() || j.Closing(phase.Key()) != nil {
			status = execlog.Done
		}
		why, err := obstacle(s, phase, status)
		if err != nil {
			return nil, err
		}
		if why != "" {
			const message = "the journal has %s as %s, but it stays %s: %s"
			warnings.Add(diag.Warn("log-behind-journal", message, phase.Key(), status, phase.Status(), why).
				At(log.Where(phase.Object, "status")).
				Remedy("recover log.json from git, or go on: %s", s.Command("next", s.Arg())))
		} else if status != phase.Status() {
			changes = append(changes, phase.Key()+": "+phase.Status()+" → "+status)
			moveForward(s, phase, status)
		}
		branches := j.Plan.Child("phases").Child(phase.Key())
		if log.Stacked() && phase.Branch() == "" && branches.Text("branch") != "" {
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
		log.Header.Set("status", execlog.Done)
		if log.Header.Text("date_completed") == "" {
			log.Header.Set("date_completed", now.Format(time.DateOnly))
		}
		changes = append(changes, "plan: IN_PROGRESS → DONE")
	}
	return changes, nil
}
