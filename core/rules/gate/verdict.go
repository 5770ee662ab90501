package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
)

func auditRemedy(s *snapshot.Snapshot, subject string) string {
	task := s.Log.Task(subject)
	frozen := slices.ContainsFunc(s.Log.Phases, func(phase *execlog.Phase) bool {
		holdsSubject := phase.Key() == subject || task != nil && task.Phase == phase
		return holdsSubject && phase.Status() == execlog.Done
	})
	if frozen {
		return "the phase is closed and takes no new review, so recover its records from git"
	}
	record := s.Command("review", "record", s.Arg(), subject, "--input", "<findings.json>")
	return "have it reviewed, and record that: " + record
}

// passing refuses anything but a coherent REVIEW_PASS.
func passing(s *snapshot.Snapshot, task *execlog.Task) *diag.Finding {
	verdict := s.Verdict(task)
	switch {
	case verdict.Missing():
		return diag.Fail("VERDICT_MISSING", "%s has no verdict", task.ID).
			In(verdict.Path).Remedy("%s", auditRemedy(s, task.ID))
	case verdict.Problem != nil || verdict.Passes():
		return verdict.Problem
	}
	refusal := diag.Fail("VERDICT_NOT_PASSING", "the verdict of %s is %s", task.ID, verdict.Overall()).
		At(verdict.Where("overall"))
	if instructions := verdict.Text("fix_instructions"); instructions != "" {
		refusal.Message += ": " + instructions
	}
	switch {
	case verdict.Escalated():
		return refusal.Remedy("a person must decide how to go on; then audit it again")
	case verdict.Overall() == review.Blocked:
		return refusal.Remedy("no auditor answered; %s", auditRemedy(s, task.ID))
	}
	return refusal.Remedy("fix the findings and commit; then %s", auditRemedy(s, task.ID))
}

// Fresh refuses a DONE task that needs another audit or test run: its verdict fails,
// or one of the two is behind its commit or a correction of its phase.
func Fresh(s *snapshot.Snapshot, task *execlog.Task) *diag.Finding {
	d := loggedDone(claim{Snapshot: s}, task)
	audit := slices.Concat(verdictPasses(d), verdictCoversWork(d), provedAsWorded(d), stubChangedNothing(d))
	return slices.Concat(audit, testsRan(d), questionsAreAnswered(d)).Lead()
}

// RepeatsVerdict reports that a task's verdict already is this judgement of this work, and may stand.
func RepeatsVerdict(s *snapshot.Snapshot, work *snapshot.Work, j *review.Judgement) bool {
	verdict := s.Verdict(work.Task)
	same := Judged(s, work) && verdict.Repeats(j, verdict.Commit(), Budget(s, work.Task))
	failedSince := j.Passes() && hasFailed(Standing(s, work))
	return same && !failedSince
}
