package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

func unaudited(commits []*git.Commit) *diag.Finding {
	var ids []string
	for _, commit := range commits {
		ids = append(ids, git.Short(commit.ID))
	}
	return diag.Fail("COMMIT_UNAUDITED", "no audit covers the commit %s", diag.Some(ids))
}

// MergeUnaudited refuses a task whose merge holds more than its auditor saw.
func MergeUnaudited(s *snapshot.Snapshot, task *execlog.Task) *diag.Finding {
	commits := s.MergedUnaudited(task)
	if len(commits) == 0 || !s.Verdict(task).Passes() {
		return nil
	}
	return unaudited(commits).Remedy("have %s tested and audited as merged: %s", task.ID, s.Command("next", s.Arg()))
}

// mainIsBusy refuses a merge on top of another task's unaudited work.
func mainIsBusy(s *snapshot.Snapshot, task *execlog.Task) *diag.Finding {
	commits := s.Unaudited(s.History.Stray(), task.Phase.Unfinished()...)
	if len(commits) == 0 {
		return nil
	}
	claimant := s.Claimant(task.Phase)
	if claimant == nil || claimant == task {
		return nil
	}
	return unaudited(commits).Remedy("finish %s in the main checkout first: %s", claimant.ID, s.Command("next", s.Arg()))
}

// mergeAddsNothing is for a task that is logged at a merge of its audited commit.
func mergeAddsNothing(d done) diag.List {
	verdict := d.Verdict(d.task)
	atAudited := git.SameID(verdict.Commit(), d.commit)
	mayBeMerge := verdict.Passes() && !d.unmerged && !atAudited
	fromEarlierRelease := d.logged && !d.task.Proven()
	if !mayBeMerge || fromEarlierRelease || !d.hasHistory() {
		return nil
	}
	h := d.History
	// A rebase flattens the merge, and a later audit replaces the one that was merged.
	if merge := h.Stored(d.commit); !h.Live(merge) || !h.Reviews(verdict.Commit(), merge) {
		return nil
	}
	if !d.logged {
		return listOf(MergeUnaudited(d.Snapshot, d.task))
	}
	commits := d.Unaudited(d.changes(), d.task.Phase.Tasks...)
	if len(commits) == 0 {
		return nil
	}
	return listOf(unaudited(commits).At(d.Log.Where(d.task.Object, "done_sha")).Remedy(byHand))
}

func commitsAreAudited(r reviewed) diag.List {
	if len(r.phase.Unfinished()) > 0 || r.logged && !r.mayHideCommits() || !r.hasHistory() {
		return nil
	}
	commits := r.unauditedCommits()
	refusal := LostCommits(r.Snapshot, history.PhaseRecords(r.phase))
	switch {
	case refusal != nil && r.logged:
		return nil // `check` says that it cannot verify them
	case refusal != nil:
		// Until they are relinked, rewritten commits cannot be told from new ones.
		refusal.Warning = len(commits) == 0
	case len(commits) == 0:
		return nil
	case r.phase.Status() == execlog.Done:
		refusal = unaudited(commits).At(r.Log.Where(r.phase.Object, "status")).Remedy(byHand)
	default:
		refusal = unaudited(commits).At(r.Log.Where(r.phase.Object, "status")).
			Remedy("have it audited as a correction: %s", r.Command("next", r.Arg()))
	}
	if fromEarlierRelease := r.phase.Status() == execlog.Review && !r.phase.Proven(); fromEarlierRelease {
		refusal.AsWarning()
	}
	return listOf(refusal)
}

// mayHideCommits spares `check` the history of a phase whose tests last ran on a recorded commit.
func (r reviewed) mayHideCommits() bool {
	tested := r.PhaseEvidence(r.phase).Latest().Commit()
	wasTested := func(record history.Record) bool { return git.SameID(record.Stored, tested) }
	return r.phase.Proven() && (stillOpen(r) || !slices.ContainsFunc(history.PhaseRecords(r.phase), wasTested))
}

// unauditedCommits is empty if, taken together, they change nothing.
func (r reviewed) unauditedCommits() []*git.Commit {
	h, pass := r.History, r.Pass(r.phase)
	commits := r.Unaudited(h.Stray())
	if r.phase.Status() == execlog.Done {
		closedOver := h.Reach(h.Stored(r.PhaseEvidence(r.phase).Latest().Commit()))
		commits = slices.DeleteFunc(commits, func(commit *git.Commit) bool { return !closedOver[commit.ID] })
	}
	if len(h.Files(git.NewestFirst(slices.Clone(commits))...)) == 0 {
		return nil
	}
	// One that also changes the log cannot be a correction, so the pass is shown it.
	return slices.DeleteFunc(commits, func(commit *git.Commit) bool {
		changesLog := fixLeavesLogAlone(fix{claim: r.claim, commit: commit.ID}) != nil
		return changesLog && pass.Passes() && h.Saw(pass.Commit(), commit.ID)
	})
}
