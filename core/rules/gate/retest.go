package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
)

// Retest is a task of a closed phase that a correction has touched, or a finished one of the
// open phase that the user relinked to changed work or whose tests have since failed. Its
// verdict stands, but its tests must still pass on the open phase as that now is.
type Retest struct {
	Task *execlog.Task
	Run  review.Run
}

// Retests lists them for the open phase, which may be nil.
func Retests(s *snapshot.Snapshot, open *execlog.Phase) []Retest {
	if open == nil {
		return nil
	}
	regressed := func(task *execlog.Task) bool { return task.IsDone() && hasFailed(s.Evidence(task).Latest()) }
	untouched := len(open.Corrections) == 0 && len(s.Log.Relinks()) == 0
	if untouched && !slices.ContainsFunc(open.Tasks, regressed) {
		return nil
	}
	tip, relinked := PhaseTip(s, open), map[*execlog.Task]bool{}
	for _, chosen := range s.History.Chosen() {
		relinked[chosen.Task] = true
	}
	var retests []Retest
	for _, task := range s.Log.Tasks {
		inDoubt := task.Phase == open && (relinked[task] || regressed(task))
		corrected := task.Phase.Position < open.Position && len(s.History.Touching(open, task)) > 0
		if inDoubt || corrected {
			retests = append(retests, Retest{task, s.LastRun(task, tip)})
		}
	}
	return retests
}

// BrokenTasks keeps the retests that failed.
func BrokenTasks(s *snapshot.Snapshot, open *execlog.Phase) []Retest {
	return slices.DeleteFunc(Retests(s, open), func(r Retest) bool { return !hasFailed(r.Run) })
}

// RetestsWaived reports that the user passed the phase as it now is, whatever its tests say.
func RetestsWaived(s *snapshot.Snapshot, phase *execlog.Phase) bool {
	pass := s.Pass(phase)
	return pass.Passes() && pass.ByUser() != "" && s.History.Saw(pass.Commit(), PhaseTip(s, phase))
}

func failedRetests(s *snapshot.Snapshot, phase *execlog.Phase) diag.List {
	var findings diag.List
	for _, broken := range BrokenTasks(s, phase) {
		findings.Add(testsFailing(s, broken.Task, broken.Run))
	}
	return findings
}
