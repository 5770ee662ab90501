package gate

import (
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// A review covers a commit when it was made of that commit or of a later one. Ancestry
// says so while the clone has both. After a squash or in a shallow clone it cannot,
// and the order of the log has to do: what is logged later came later.

// sawTask gives a review the benefit of the doubt once the task's commit is
// gone: it may have been of the tip merged.
func sawTask(h *history.History, reviewed string, task *execlog.Task) bool {
	if h.Covers(reviewed, task.Commit()) || h.Stored(task.Commit()) == "" {
		return true
	}
	wasReviewed := func(correction *execlog.Correction) bool { return git.SameID(reviewed, correction.Commit()) }
	return h.Stored(reviewed) == "" && slices.ContainsFunc(task.Phase.Corrections, wasReviewed)
}

func sawCorrection(h *history.History, reviewed string, correction *execlog.Correction) bool {
	if h.Covers(reviewed, correction.Commit()) {
		return true
	}
	records := history.PhaseRecords(correction.Phase)
	position := slices.IndexFunc(records, func(r history.Record) bool { return r.Correction == correction })
	wasReviewed := func(r history.Record) bool {
		return git.SameID(reviewed, r.Stored) || h.Reviews(reviewed, h.Current(r.Stored))
	}
	seen := h.Stored(reviewed)
	eitherIsGone := seen == "" || h.Stored(correction.Commit()) == ""
	if eitherIsGone && slices.ContainsFunc(records[position+1:], wasReviewed) {
		return true
	}
	// A correction that history has lost is seen by any review made of the new history.
	if h.Current(correction.Commit()) != "" || !h.Live(seen) {
		return false
	}
	lost := h.Latest(correction.Commit())
	cameBefore := slices.ContainsFunc(records[:position], wasReviewed) || lost != "" && h.Contains(lost, seen)
	return !cameBefore
}

// UnreviewedCorrections lists a phase's corrections that no verdict of the phase
// answers for, and that nobody has reviewed: those to tasks of closed phases,
// whose verdicts are frozen, and those that pocketto-pi gave to no task.
func UnreviewedCorrections(s *snapshot.Snapshot, phase *execlog.Phase) []*execlog.Correction {
	return slices.DeleteFunc(slices.Clone(phase.Corrections), func(correction *execlog.Correction) bool {
		return isAnsweredFor(s, correction)
	})
}

func isAnsweredFor(s *snapshot.Snapshot, correction *execlog.Correction) bool {
	h, phase := s.History, correction.Phase
	affected, pass := h.Affected(correction), s.Pass(phase)
	isAffected := func(task *execlog.Task) bool { return slices.Contains(affected, task.ID) }
	missedIt := func(id string) bool {
		task := s.Log.Task(id)
		return task == nil || !s.Verdict(task).Passes() || !sawCorrection(h, s.Verdict(task).Commit(), correction)
	}
	reviewedIt := func(task *execlog.Task) bool {
		return s.Verdict(task).Passes() && h.Reviews(s.Verdict(task).Commit(), h.Current(correction.Commit()))
	}
	switch {
	case slices.ContainsFunc(phase.Tasks, isAffected):
		return true
	case pass.Passes() && pass.Commit() != "" && sawCorrection(h, pass.Commit(), correction):
		return true
	case len(affected) > 0 && !slices.ContainsFunc(affected, missedIt):
		return true
	}
	return slices.ContainsFunc(phase.Tasks, reviewedIt)
}
