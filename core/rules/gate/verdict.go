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

func auditRemedy(s *snapshot.Snapshot, subject string) string {
	task := s.Log.Task(subject)
	frozen := slices.ContainsFunc(s.Log.Phases, func(phase *execlog.Phase) bool {
		holdsSubject := phase.Key() == subject || task != nil && task.Phase == phase
		return holdsSubject && phase.Status() == execlog.Done
	})
	if frozen {
		return "the phase is closed and takes no new review, so recover its records from git"
	}
	return "have it reviewed, and record that: " + s.Command("review", "record", s.Arg(), subject, "--input", "<findings.json>")
}

// passing refuses anything but a coherent REVIEW_PASS.
func passing(s *snapshot.Snapshot, task *execlog.Task) *diag.Finding {
	verdict := s.Verdict(task)
	switch {
	case verdict.Missing():
		return diag.Fail("VERDICT_MISSING", "%s has no verdict", task.ID).In(verdict.Path).Remedy("%s", auditRemedy(s, task.ID))
	case verdict.Problem != nil || verdict.Passes():
		return verdict.Problem
	}
	refusal := diag.Fail("VERDICT_NOT_PASSING", "the verdict of %s is %s", task.ID, verdict.Overall()).At(verdict.Where("overall"))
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

// admits refuses a verdict that does not let a task become DONE at a commit.
func admits(s *snapshot.Snapshot, task *execlog.Task, commit string) *diag.Finding {
	if refusal := passing(s, task); refusal != nil {
		return refusal
	}
	verdict := s.Verdict(task)
	if !s.History.Reviews(verdict.Commit(), commit) {
		return diag.Fail("VERDICT_STALE", "the verdict of %s is for %s, not %s", task.ID, git.Short(verdict.Commit()), git.Short(commit)).
			At(verdict.Where("reviewed_sha")).Remedy("give the audited commit to --sha, or %s", auditRemedy(s, task.ID))
	}
	run := s.LastRun(task, s.History.Stored(verdict.Commit()))
	if run.Object == nil && !verdict.Stub() {
		run = s.Evidence(task).Latest()
	}
	if refusal := testsFailing(s, task, run); refusal != nil {
		return refusal
	}
	return falseStub(s, task, s.History.Unclaimed(commit))
}

func falseStub(s *snapshot.Snapshot, task *execlog.Task, commits []*git.Commit) *diag.Finding {
	verdict := s.Verdict(task)
	if !verdict.Stub() {
		return nil
	}
	if files := s.History.Files(commits...); len(files) > 0 {
		return diag.Fail("VERDICT_INVALID", "the verdict says that %s changed no file, but it changed %s", task.ID, diag.Some(files)).
			At(verdict.Where("skip_reason")).Remedy("%s", auditRemedy(s, task.ID))
	}
	return nil
}

// Fresh refuses a DONE task whose verdict fails, or is behind its commit or a
// correction of its phase.
func Fresh(s *snapshot.Snapshot, task *execlog.Task) *diag.Finding {
	if refusal := passing(s, task); refusal != nil {
		return refusal
	}
	h, verdict := s.History, s.Verdict(task)
	stale := func(what string) *diag.Finding {
		return diag.Fail("VERDICT_STALE", "the verdict of %s is for %s, and does not cover %s", task.ID, git.Short(verdict.Commit()), what).
			At(verdict.Where("reviewed_sha")).Remedy("%s", auditRemedy(s, task.ID))
	}
	if !sawTask(h, verdict.Commit(), task) {
		return stale("its commit " + git.Short(task.Commit()))
	}
	for _, correction := range h.Touching(task.Phase, task) {
		if !sawCorrection(h, verdict.Commit(), correction) {
			return stale("the correction " + git.Short(correction.Commit()))
		}
	}
	if h.Current(task.Commit()) != h.Stored(task.Commit()) {
		return nil // a squash gives one task the changes of many
	}
	return falseStub(s, task, h.Range(task))
}

// sawTask gives a review the benefit of the doubt once the task's commit is
// gone: it may have been of the tip merged.
func sawTask(h *history.History, reviewed string, task *execlog.Task) bool {
	return h.Covers(reviewed, task.Commit()) || h.Stored(task.Commit()) == "" ||
		slices.ContainsFunc(task.Phase.Corrections, func(c *execlog.Correction) bool { return git.SameID(reviewed, c.Commit()) && h.Stored(reviewed) == "" })
}

// sawCorrection decides by ancestry and, where the commits are gone, by the order of the log.
func sawCorrection(h *history.History, reviewed string, correction *execlog.Correction) bool {
	if h.Covers(reviewed, correction.Commit()) {
		return true
	}
	seen, fix := h.Stored(reviewed), h.Latest(correction.Commit())
	records := history.PhaseRecords(correction.Phase)
	position := slices.IndexFunc(records, func(r history.Record) bool { return r.Correction == correction })
	is := func(r history.Record) bool {
		return git.SameID(reviewed, r.Stored) || h.Reviews(reviewed, h.Current(r.Stored))
	}
	if (seen == "" || h.Stored(correction.Commit()) == "") && slices.ContainsFunc(records[position+1:], is) {
		return true
	}
	// A correction that history has lost is seen by any review made of the new history.
	return h.Current(correction.Commit()) == "" && h.Live(seen) && !slices.ContainsFunc(records[:position], is) && (fix == "" || !h.Contains(fix, seen))
}

// UnreviewedCorrections lists a phase's corrections that no verdict of the phase
// answers for, and that nobody has reviewed: those to tasks of closed phases,
// whose verdicts are frozen, and those that pocketto-pi gave to no task.
func UnreviewedCorrections(s *snapshot.Snapshot, phase *execlog.Phase) []*execlog.Correction {
	h, pass := s.History, s.Pass(phase)
	saw := func(task *execlog.Task, correction *execlog.Correction) bool {
		return task != nil && s.Verdict(task).Passes() && sawCorrection(h, s.Verdict(task).Commit(), correction)
	}
	return slices.DeleteFunc(slices.Clone(phase.Corrections), func(correction *execlog.Correction) bool {
		affected := h.Affected(correction)
		switch {
		case slices.ContainsFunc(phase.Tasks, func(task *execlog.Task) bool { return slices.Contains(affected, task.ID) }):
			return true
		case pass.Passes() && pass.Commit() != "" && sawCorrection(h, pass.Commit(), correction):
			return true
		case len(affected) > 0 && !slices.ContainsFunc(affected, func(id string) bool { return !saw(s.Log.Task(id), correction) }):
			return true
		}
		return slices.ContainsFunc(phase.Tasks, func(task *execlog.Task) bool {
			return s.Verdict(task).Passes() && h.Reviews(s.Verdict(task).Commit(), h.Current(correction.Commit()))
		})
	})
}

// PassCurrent refuses a phase pass that is missing, unfinished, or behind the phase's commits.
func PassCurrent(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	pass, remedy := s.Pass(phase), auditRemedy(s, phase.Key())
	switch {
	case pass.Missing():
		return diag.Fail("PHASE_PASS_MISSING", "phase %d has had no phase pass", phase.Order()).In(pass.Path).Remedy("%s", remedy)
	case pass.Problem != nil:
		return pass.Problem
	case !pass.Passes():
		return diag.Fail("PHASE_PASS_UNFINISHED", "the pass of phase %d is %s, not clean or resolved", phase.Order(), diag.Quoted(pass.Status())).
			At(pass.Where("status")).Remedy("go on with it: %s", s.Command("next", s.Arg()))
	case pass.Commit() == "" || s.History == nil:
		return nil
	}
	for _, record := range history.PhaseRecords(phase) {
		if record.Task != nil && !sawTask(s.History, pass.Commit(), record.Task) ||
			record.Correction != nil && !sawCorrection(s.History, pass.Commit(), record.Correction) {
			return diag.Fail("PHASE_PASS_STALE", "the pass of phase %d is for %s, and does not cover %s", phase.Order(), git.Short(pass.Commit()), record.Label()).
				At(pass.Where("reviewed_sha")).Remedy("%s", remedy)
		}
	}
	return nil
}
