package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// PhaseTip is the newest commit that a phase's pass must take in.
func PhaseTip(s *snapshot.Snapshot, phase *execlog.Phase) string {
	h := s.History
	commits := h.Stray()
	for _, record := range history.PhaseRecords(phase) {
		if commit := h.Get(h.Current(record.Stored)); commit != nil {
			commits = append(commits, commit)
		}
	}
	if len(commits) == 0 {
		return h.Head
	}
	return git.NewestFirst(commits)[0].ID
}

func phaseOpen(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	if phase.Status() != execlog.Done {
		return nil
	}
	return diag.Fail("PHASE_CLOSED", "phase %d is closed, and its reviews are frozen", phase.Order()).
		Remedy("%s", s.Command("next", s.Arg()))
}

// PhaseFix judges handing an implementer what a phase's tests, or else its pass, found.
func PhaseFix(s *snapshot.Snapshot, phase *execlog.Phase) diag.List {
	if !PhaseFails(s, phase) {
		return PhasePass(s, phase, nil, "")
	}
	rounds := checkpoint(s, phase.Key(), s.PhaseEvidence(phase).PhaseBudget())
	return listOf(phaseOpen(s, phase), OnPhaseBranch(s, phase), rounds)
}

// PhasePass judges starting a phase's pass or, with a judgement, recording it.
func PhasePass(s *snapshot.Snapshot, phase *execlog.Phase, j *review.Judgement, revision string) diag.List {
	if refusal := phaseOpen(s, phase); refusal != nil {
		return listOf(refusal)
	}
	findings := listOf(unfinished(s, phase), earlierPhases(s.Ledger, phase), OnPhaseBranch(s, phase))
	findings.Add(NeedCommit(s), moved(s, revision, PhaseTip(s, phase)))
	if j == nil || j.ByUser == "" {
		findings.Add(checkpoint(s, phase.Key(), s.Pass(phase).Budget()))
	}
	// No reviewer is spent on red code, but findings are worth keeping whenever they come.
	if findings == nil && (j == nil || j.Passes()) {
		findings.Add(PhaseGreen(s, phase))
	}
	if j != nil && findings.Err() == nil {
		findings.Add(answersAll(s, phase.Key(), s.Pass(phase).Record, PassQuestions(s, phase), j)...)
	}
	return findings
}

// PassSkippable reports a phase whose one audit has seen everything.
func PassSkippable(s *snapshot.Snapshot, phase *execlog.Phase) bool {
	pass := s.Pass(phase)
	if len(phase.Tasks) != 1 || phase.Tasks[0].Commit() == "" {
		return false
	}
	nothingElse := len(phase.Corrections) == 0 && len(s.History.Stray()) == 0 && len(PassQuestions(s, phase)) == 0
	return nothingElse && Fresh(s, phase.Tasks[0]) == nil && (pass.Missing() || pass.Passes())
}

// PassNeedsFix reports a pass whose findings stand against the phase as it now is.
func PassNeedsFix(s *snapshot.Snapshot, phase *execlog.Phase) bool {
	pass := s.Pass(phase)
	failed := pass.Problem == nil && (pass.Status() == review.PassFindings || pass.Status() == review.Checkpoint)
	return failed && s.History.Saw(pass.Commit(), PhaseTip(s, phase))
}

// RepeatsPass reports that a phase's pass already is this judgement of the phase as it now is.
// A nil judgement skips the pass.
func RepeatsPass(s *snapshot.Snapshot, phase *execlog.Phase, j *review.Judgement) bool {
	pass := s.Pass(phase)
	if pass.Problem != nil || !s.History.Saw(pass.Commit(), PhaseTip(s, phase)) {
		return false
	}
	if owesAnswers := pass.Passes() && len(PassQuestions(s, phase)) > 0; owesAnswers {
		return false
	}
	if j == nil {
		return pass.Skipped()
	}
	return pass.Repeats(j, pass.Commit(), pass.Budget())
}

// PassCurrent refuses a phase pass that is missing, unfinished, or behind the phase's commits.
func PassCurrent(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	pass, refusal := s.Pass(phase), passComplete(s, phase)
	if refusal != nil || pass.Commit() == "" || s.History == nil {
		return refusal
	}
	for _, record := range history.PhaseRecords(phase) {
		missedTask := record.Task != nil && !sawTask(s.History, pass.Commit(), record.Task)
		missedFix := record.Correction != nil && !sawCorrection(s.History, pass.Commit(), record.Correction)
		if missedTask || missedFix {
			return diag.Fail("PHASE_PASS_STALE", "the pass of phase %d is for %s, and does not cover %s",
				phase.Order(), git.Short(pass.Commit()), record.Label()).
				At(pass.Where("reviewed_sha")).Remedy("%s", auditRemedy(s, phase.Key()))
		}
	}
	return nil
}

// passComplete refuses a phase pass that is missing, incoherent or unfinished.
func passComplete(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	pass := s.Pass(phase)
	switch {
	case pass.Missing():
		return diag.Fail("PHASE_PASS_MISSING", "phase %d has had no phase pass", phase.Order()).
			In(pass.Path).Remedy("%s", auditRemedy(s, phase.Key()))
	case pass.Problem != nil || pass.Passes():
		return pass.Problem
	}
	return diag.Fail("PHASE_PASS_UNFINISHED", "the pass of phase %d is %s, not clean or resolved",
		phase.Order(), diag.Quoted(pass.Status())).
		At(pass.Where("status")).Remedy("go on with it: %s", s.Command("next", s.Arg()))
}
