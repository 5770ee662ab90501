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

// PhasePass judges starting a phase's pass or, with a judgement, recording it.
func PhasePass(s *snapshot.Snapshot, phase *execlog.Phase, j *review.Judgement, revision string) diag.List {
	var findings diag.List
	if phase.Status() == execlog.Done {
		findings.Add(diag.Fail("PHASE_CLOSED", "phase %d is closed, and its reviews are frozen", phase.Order()).Remedy("%s", s.Command("next", s.Arg())))
		return findings
	}
	findings.Add(unfinished(s, phase), earlierPhases(s.Ledger, phase), OnPhaseBranch(s, phase), NeedCommit(s), moved(s, revision, PhaseTip(s, phase)))
	if j == nil || j.ByUser == "" {
		findings.Add(checkpoint(s, phase.Key(), s.Pass(phase).Budget()))
	}
	// The user may know that a later task has made such a test obsolete.
	if j != nil && j.ByUser == "" && j.Passes() {
		findings.Add(failedRetests(s, phase)...)
	}
	return findings
}

// PassSkippable reports a phase whose one audit has seen everything.
func PassSkippable(s *snapshot.Snapshot, phase *execlog.Phase) bool {
	pass := s.Pass(phase)
	return len(phase.Tasks) == 1 && phase.Tasks[0].Commit() != "" && len(phase.Corrections) == 0 && len(s.History.Stray()) == 0 &&
		Fresh(s, phase.Tasks[0]) == nil && (pass.Missing() || pass.Passes())
}

// PassNeedsFix reports a pass whose findings stand against the phase as it now is.
func PassNeedsFix(s *snapshot.Snapshot, phase *execlog.Phase) bool {
	pass := s.Pass(phase)
	failed := pass.Problem == nil && (pass.Status() == review.PassFindings || pass.Status() == review.Checkpoint)
	return failed && s.History.Saw(pass.Commit(), PhaseTip(s, phase))
}

// Retest is a task of a closed phase that a correction has touched, or a finished one of the
// open phase that the user relinked to changed work or whose tests have since failed. Its
// verdict stands, but its tests must still pass on the open phase as that now is.
type Retest struct {
	Task *execlog.Task
	Run  review.Run
}

// Retests lists them for the open phase, which may be nil.
func Retests(s *snapshot.Snapshot, open *execlog.Phase) []Retest {
	regressed := func(task *execlog.Task) bool {
		return task.IsDone() && s.Evidence(task).Latest().Status() == review.RunFailed
	}
	if open == nil || len(open.Corrections) == 0 && len(s.Log.Relinks()) == 0 && !slices.ContainsFunc(open.Tasks, regressed) {
		return nil
	}
	var retests []Retest
	tip, relinked := PhaseTip(s, open), map[*execlog.Task]bool{}
	for _, chosen := range s.History.Chosen() {
		relinked[chosen.Task] = true
	}
	for _, task := range s.Log.Tasks {
		if task.Phase == open && (relinked[task] || regressed(task)) || task.Phase.Position < open.Position && len(s.History.Touching(open, task)) > 0 {
			retests = append(retests, Retest{task, s.LastRun(task, tip)})
		}
	}
	return retests
}

// RetestsWaived reports that the user passed the phase as it now is, whatever its tests say.
func RetestsWaived(s *snapshot.Snapshot, phase *execlog.Phase) bool {
	pass := s.Pass(phase)
	return pass.Passes() && pass.ByUser() != "" && s.History.Saw(pass.Commit(), PhaseTip(s, phase))
}

// regressions refuses to move a phase on over a retest that failed after its pass.
func regressions(s *snapshot.Snapshot, phase *execlog.Phase) diag.List {
	if s.History == nil || RetestsWaived(s, phase) {
		return nil
	}
	return failedRetests(s, phase)
}

func failedRetests(s *snapshot.Snapshot, phase *execlog.Phase) diag.List {
	var findings diag.List
	for _, broken := range BrokenTasks(s, phase) {
		findings.Add(testsFailing(s, broken.Task, broken.Run))
	}
	return findings
}

// BrokenTasks keeps the retests that failed.
func BrokenTasks(s *snapshot.Snapshot, open *execlog.Phase) []Retest {
	return slices.DeleteFunc(Retests(s, open), func(r Retest) bool { return r.Run.Status() != review.RunFailed })
}
