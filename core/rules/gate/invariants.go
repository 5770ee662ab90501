package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// The gates judge a step before it is taken. This file asks the same of a log
// as it stands, however it came to be.

const byHand = "only commands write the log; recover it from git"

// Invariants needs the reviews of every phase, and no git. Logs of older
// pipelines had no gates, so only what contradicts itself counts there.
func Invariants(s *snapshot.Snapshot) diag.List {
	var findings diag.List
	gated := s.Log.Generation() == execlog.Pipeline
	for _, phase := range s.Log.Phases {
		if tasks := phase.Unfinished(); phase.Reviewed() && len(tasks) > 0 {
			findings.Add(diag.Fail("PHASE_STATE", "phase %d is %s, but has unfinished tasks: %s", phase.Order(), phase.Status(), diag.Some(execlog.IDs(tasks))).
				At(s.Log.Where(phase.Object, "status")).Remedy("%s", untrusted(s)))
		}
		if s.Log.Status() == execlog.Done && phase.Status() != execlog.Done {
			findings.Add(diag.Fail("PHASE_STATE", "the plan is DONE, but phase %d is %s", phase.Order(), phase.Status()).At(s.Log.Where(phase.Object, "status")).Remedy(byHand))
		}
		if gated {
			findings.Add(phaseInvariants(s, phase)...)
		}
	}
	findings.Add(borrowedCommits(s, gated)...)
	if s.Log.Status() == execlog.Done && !gated {
		// No command can change such a log, so an error would stand for ever.
		for _, finding := range findings {
			finding.AsWarning().Remedy("nothing; the plan was closed before logs had gates")
		}
	}
	return findings
}

// untrusted is the way out of a log that contradicts itself.
func untrusted(s *snapshot.Snapshot) string {
	if s.Log.Status() == execlog.Done {
		return byHand
	}
	return "recover the log from git, or give the plan up: " + s.Command("abandon", s.Arg(), "--reason", "<why>")
}

func phaseInvariants(s *snapshot.Snapshot, phase *execlog.Phase) diag.List {
	var findings diag.List
	early := earlierPhases(s.Ledger, phase) != nil
	for _, task := range phase.Tasks {
		if problem := taskProblem(s, task, early); problem != "" {
			findings.Add(diag.Fail("TASK_STATE", "%s %s", task.ID, problem).At(s.Log.Where(task.Object, "status")).Remedy(byHand))
		}
		if verdict := s.Verdict(task); task.IsDone() {
			refusal := passing(s, task)
			if refusal != nil {
				// A correction that fails its audit is an ordinary part of an open phase.
				refusal.Warning = verdict.Fails() && phase.Status() != execlog.Done && len(phase.Corrections) > 0
			}
			findings.Add(refusal, givenByUser(task.ID, verdict.Record))
		}
	}
	for _, correction := range phase.Corrections {
		if task := s.Log.Task(correction.ForTask()); correction.ForTask() != "" && (task == nil || !task.IsDone()) {
			findings.Add(diag.Fail("TASK_STATE", "this correction is for %s, which is not a DONE task", correction.ForTask()).At(s.Log.Where(correction.Object, "for_task")).Remedy(byHand))
		}
	}
	// A phase with unfinished tasks cannot be given a pass, and is reported for those.
	if pass := s.Pass(phase); phase.Reviewed() && len(phase.Unfinished()) == 0 {
		if refusal := PassCurrent(s, phase); refusal != nil {
			// The pass of a phase in review may be run again, and find something.
			refusal.Warning = !pass.Missing() && pass.Problem == nil
			findings.Add(refusal.Named("phase-pass"))
		}
		findings.Add(givenByUser(phase.Key(), pass.Record))
	}
	return findings
}

func taskProblem(s *snapshot.Snapshot, task *execlog.Task, earlierPhaseOpen bool) string {
	switch {
	case task.Status() == execlog.Review:
		return "is REVIEW, which only a phase can be"
	case !task.IsDone() && task.Text("done_sha") != "":
		return "has a done_sha, but is " + task.Status()
	case !task.IsDone():
		return ""
	case !git.IsID(task.Commit()):
		return "is DONE without the id of a commit"
	case earlierPhaseOpen:
		return "is DONE, but an earlier phase is not"
	}
	if waiting := slices.DeleteFunc(s.Depends(task), (*execlog.Task).IsDone); len(waiting) > 0 {
		return "is DONE ahead of " + diag.Some(execlog.IDs(waiting))
	}
	return ""
}

func givenByUser(subject string, record review.Record) *diag.Finding {
	if record.ByUser() == "" {
		return nil
	}
	return diag.Warn("user-pass", "the user passed %s, with no auditor: %s", subject, diag.Shorten(record.ByUser(), 200)).At(record.Where("by_user")).
		Remedy("nothing, if that was meant")
}

// borrowedCommits finds tasks that are DONE with no commit of their own, and were not accepted so.
func borrowedCommits(s *snapshot.Snapshot, gated bool) diag.List {
	const prefix = 7 // logs also hold shortened ids
	var findings diag.List
	var keys []string
	sharing := map[string][]*execlog.Task{}
	for _, task := range s.Log.Tasks {
		if commit := task.Commit(); len(commit) >= prefix && !task.Bool(history.SharedKey) && !s.Verdict(task).Stub() {
			key := commit[:prefix]
			if sharing[key] == nil {
				keys = append(keys, key)
			} else if !git.SameID(commit, sharing[key][0].Commit()) {
				continue
			}
			sharing[key] = append(sharing[key], task)
		}
	}
	for _, key := range keys {
		tasks := sharing[key]
		ids, last := diag.Some(execlog.IDs(tasks)), tasks[len(tasks)-1]
		var finding *diag.Finding
		// An older log cannot say that a duplicate was allowed, so there only the unlikely is an error.
		if git.SameID(last.Commit(), s.Log.Baseline()) {
			finding = diag.Fail("BASELINE_COMMIT", "%s of %d were marked DONE at the commit where the plan started, which holds none of the work: %s", diag.Count(len(tasks), "task"), len(s.Log.Tasks), ids)
			finding.Warning = !gated && len(tasks) == 1
		} else if len(tasks) > 1 {
			finding = diag.Fail("SHARED_COMMIT", "%s are DONE at one commit, %s", ids, git.Short(last.Commit()))
			finding.Warning = !gated
		} else {
			continue
		}
		findings.Add(finding.At(s.Log.Where(last.Object, "done_sha")).
			Remedy("find out whether the work was done; %s", untrusted(s)))
	}
	return findings
}

// NeedsAncestry is false when every verdict names its task's own commit and nothing was corrected.
func NeedsAncestry(s *snapshot.Snapshot) bool {
	return slices.ContainsFunc(s.Log.Tasks, func(task *execlog.Task) bool {
		verdict := s.Verdict(task)
		return len(task.Phase.Corrections) > 0 || task.Commit() != "" && verdict.Passes() && (verdict.Stub() || !git.SameID(verdict.Commit(), task.Commit()))
	})
}

// Freshness needs every phase gathered. In an open phase, a correction that
// awaits its review is a warning; a review of a commit that is gone proves nothing either way.
func Freshness(s *snapshot.Snapshot) diag.List {
	var findings diag.List
	h := s.History
	for _, phase := range s.Log.Phases {
		open := phase.Status() != execlog.Done
		verifiable := len(h.Lost(history.PhaseRecords(phase))) == 0
		for _, task := range phase.Tasks {
			if task.Commit() == "" || !s.Verdict(task).Passes() {
				continue
			}
			if refusal := Fresh(s, task); refusal != nil {
				refusal.Warning = !verifiable || open && sawTask(h, s.Verdict(task).Commit(), task) && len(h.Touching(phase, task)) > 0
				findings.Add(refusal.Named("verdict-stale"))
			}
		}
		for _, correction := range UnreviewedCorrections(s, phase) {
			finding := diag.Fail("VERDICT_STALE", "nobody has reviewed the correction %s", git.Short(correction.Commit())).At(s.Log.Where(correction.Object, "sha"))
			finding.Warning = open || !verifiable
			findings.Add(finding.Remedy("it belongs to the pass of this phase; %s", auditRemedy(s, phase.Key())))
		}
	}
	return findings
}
