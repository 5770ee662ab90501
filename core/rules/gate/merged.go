package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
)

// Foundation refuses to build on a phase's code while it holds a merge that
// nothing has tested, or while its latest run is a failure.
func Foundation(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	if run := s.PhaseEvidence(phase).Latest(); hasFailed(run) {
		return phaseFailing(s, phase, run)
	}
	if merged := untestedMerges(s, phase); len(merged) > 0 {
		return phaseUntested(s, phase, "the code with "+diag.Some(execlog.IDs(merged))+" merged in")
	}
	return nil
}

// untestedMerges lists the finished tasks whose merge made code that no run has seen.
func untestedMerges(s *snapshot.Snapshot, phase *execlog.Phase) (tasks []*execlog.Task) {
	h, passed := s.History, s.PhaseEvidence(phase).Last(review.Run.Green).Commit()
	for _, task := range phase.Tasks {
		merge := h.Get(h.Stored(task.Commit()))
		if merge.IsMerge() && !h.Covers(passed, task.Commit()) && !mergeWasAudited(s, task, merge) {
			tasks = append(tasks, task)
		}
	}
	// A run of the present code will do wherever it was made, as after a reset or a squash.
	if tasks != nil && h.SameCode(passed, h.Head) {
		return nil
	}
	return tasks
}

// mergeWasAudited reports a merge whose code is what the task was tested and audited on: that
// of its branch or, where the task itself merged something in, that very commit.
func mergeWasAudited(s *snapshot.Snapshot, task *execlog.Task, merge *git.Commit) bool {
	ofMerge := func(run review.Run) bool {
		return run.Green() && git.SameID(run.Commit(), merge.ID) && precedes(run, s.Verdict(task))
	}
	return s.Evidence(task).Last(ofMerge).Object != nil || s.History.SameCode(merge.Parents[1], merge.ID)
}

// foundationOf is Foundation for one task. One that has its worktree goes on, unless it needs such a merge.
func foundationOf(s *snapshot.Snapshot, task *execlog.Task) *diag.Finding {
	if s.History == nil || task.IsDone() {
		return nil
	}
	if s.InWorktree(task) != nil {
		isNeeded := func(merged *execlog.Task) bool { return slices.Contains(s.Depends(task), merged) }
		if !slices.ContainsFunc(untestedMerges(s, task.Phase), isNeeded) {
			return nil
		}
	}
	return Foundation(s, task.Phase)
}

// Held reports a task that must wait for the phase's run.
func Held(s *snapshot.Snapshot, task *execlog.Task) bool { return foundationOf(s, task) != nil }

func foundationIsTested(d done) diag.List { return listOf(foundationOf(d.Snapshot, d.task)) }
