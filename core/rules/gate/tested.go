package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
)

// OwesRun reports work whose tests must be run before it can be audited or logged.
func OwesRun(s *snapshot.Snapshot, work *snapshot.Work) bool {
	task, verdict := work.Task, s.Verdict(work.Task)
	switch {
	case verdict.Stub() && Empty(work):
		return false
	case work.Run.Object == nil:
		return true
	case !verdict.Passes() || !Judged(s, work):
		return false
	case task.Commit() != "":
		return testsRan(loggedDone(claim{Snapshot: s}, task)) != nil
	}
	return !ranOnAudited(s, task)
}

// testsRan leaves a run that failed to testsPass.
func testsRan(d done) diag.List {
	verdict, evidence := d.Verdict(d.task), d.Evidence(d.task)
	ofAudited := func(run review.Run) bool { return git.SameID(run.Commit(), verdict.Commit()) && ended(run) }
	switch {
	case evidence.Problem != nil:
		return nil //nolint:nilerr // Damaged evidence has a refusal of its own.
	case !verdict.Passes() || verdict.Stub() || evidence.Last(ofAudited).Object != nil:
		return nil
	case d.logged && (!d.owesProof() || d.ranOnLogged()):
		return nil
	case !d.logged && (ranOnAudited(d.Snapshot, d.task) || hasFailed(d.standingRun())):
		return nil
	}
	refusal := diag.Fail("TESTS_NOT_RUN", "the tests of %s were not run on the code that was audited, %s",
		d.task.ID, git.Short(verdict.Commit())).In(evidence.Path)
	if d.task.Phase.Status() == execlog.Done {
		return listOf(refusal.Remedy("%s", frozenFailure))
	}
	return listOf(refusal.Remedy("%s", d.Command("verify", d.Arg(), d.task.ID)))
}

func ended(run review.Run) bool { return run.Green() || hasFailed(run) }

// ranOnAudited also takes a run from after other tasks' commits, since tests run on what is checked out.
func ranOnAudited(s *snapshot.Snapshot, task *execlog.Task) bool {
	h, work := s.History, s.Work(task)
	audited := h.Stored(s.Verdict(task).Commit())
	onlyOthersFollow := work.Worktree == nil && (Empty(work) || h.Reviews(audited, work.Tip) || h.Saw(audited, work.Tip))
	counts := func(run review.Run) bool {
		isLater := h.Live(h.Stored(run.Commit())) && h.Saw(run.Commit(), audited)
		return ended(run) && (h.SameCode(run.Commit(), audited) || onlyOthersFollow && isLater)
	}
	return s.Evidence(task).Last(counts).Object != nil
}

// owesProof reports a logged task that was finished, or corrected, under the rules of proof.
func (d done) owesProof() bool {
	corrects := func(correction *execlog.Correction) bool {
		return correction.Proven() && slices.Contains(correction.Texts("affected_tasks"), d.task.ID)
	}
	return d.task.Proven() || slices.ContainsFunc(d.task.Phase.Corrections, corrects)
}

// ranOnLogged wants a run that takes in the task and its corrections. Commits that are gone prove nothing.
func (d done) ranOnLogged() bool {
	evidence, audited := d.Evidence(d.task), d.Verdict(d.task).Commit()
	if evidence.Last(ended).Object == nil {
		return false
	}
	if !d.hasHistory() || unseenBy(d, audited) != "" {
		return true // the latter is for verdictCoversWork to report
	}
	h := d.History
	counts := func(run review.Run) bool {
		isGone := h.Stored(run.Commit()) == "" && h.Stored(audited) == ""
		return ended(run) && (isGone || h.SameCode(run.Commit(), h.Stored(audited)) || unseenBy(d, run.Commit()) == "")
	}
	return evidence.Last(counts).Object != nil
}

// correctionAwaitsRun knows a task of an open phase that was tested, and then corrected.
func correctionAwaitsRun(d done) bool {
	wasTested := !d.task.Proven() || d.Evidence(d.task).Last(ended).Object != nil
	return wasTested && d.task.Phase.Status() != execlog.Done && len(d.task.Phase.Corrections) > 0
}
