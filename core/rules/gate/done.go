package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
)

// doneRules is what must hold of a DONE task.
var doneRules = []rule[done]{
	{judge: commitIsOwn},
	{judge: turnHasCome},
	{judge: foundationIsTested, onlyMoves: true},
	{judge: verdictPasses, reportedAs: "verdict", excused: correctionFailedAudit},
	{judge: verdictCoversWork, reportedAs: "verdict-stale", excused: awaitsReviewOrIsGone},
	{judge: mergeAddsNothing, reportedAs: "verdict-stale"},
	{judge: provedAsWorded, reportedAs: "verdict-stale", excused: phaseIsOpen},
	{judge: evidenceIsReadable, reportedAs: "evidence"},
	{judge: testsRan, reportedAs: "evidence", excused: correctionAwaitsRun},
	{judge: testsPass, reportedAs: "evidence", excused: failedAfterwards},
	{judge: questionsAreAnswered, reportedAs: "verdict", excused: correctionAwaitsAnswers},
	{judge: stubChangedNothing, reportedAs: "verdict-stale", excused: awaitsReviewOrIsGone},
}

// done is the claim that a task is DONE at a commit.
type done struct {
	claim
	task     *execlog.Task
	commit   string // as the log has it, or will; before a merge, the tip of the task's branch
	unmerged bool   // the commit is that of the task's worktree
	mayShare bool   // the commit need not be the task's own

	borrowed *diag.Finding // of a logged task: what the rest of the log says against its commit
}

func loggedDone(c claim, task *execlog.Task) done {
	c.logged = true
	return done{claim: c, task: task, commit: task.Commit()}
}

// changes lists the commits that hold the task's work.
func (d done) changes() []*git.Commit {
	switch {
	case d.logged:
		return d.History.Range(d.task)
	case d.unmerged:
		return d.History.Ahead(d.commit)
	}
	return d.History.Unclaimed(d.commit)
}

func commitIsOwn(d done) diag.List {
	switch {
	case d.logged:
		// A squash rightly gives many tasks one commit, so here only the ids as stored count.
		return listOf(d.borrowed)
	case d.mayShare:
		return nil
	}
	return listOf(duplicate(d.Snapshot, d.task, d.commit))
}

func turnHasCome(d done) diag.List {
	early := Ready(d.Ledger, d.task)
	if early == nil || !d.logged {
		return early
	}
	if earlierPhases(d.Ledger, d.task.Phase) != nil {
		return listOf(impossibleTask(d.Ledger, d.task, "is DONE, but an earlier phase is not"))
	}
	waiting := execlog.IDs(awaited(d.Ledger, d.task))
	return listOf(impossibleTask(d.Ledger, d.task, "is DONE ahead of "+diag.Some(waiting)))
}

func verdictPasses(d done) diag.List { return listOf(passing(d.Snapshot, d.task)) }

// correctionFailedAudit is an ordinary part of an open phase.
func correctionFailedAudit(d done) bool {
	phase := d.task.Phase
	return d.Verdict(d.task).Fails() && phase.Status() != execlog.Done && len(phase.Corrections) > 0
}

// verdictCoversWork wants a verdict of exactly the commit that is logged. Later it may be of a newer one.
func verdictCoversWork(d done) diag.List {
	verdict := d.Verdict(d.task)
	stale := func(remedy, format string, args ...any) diag.List {
		refusal := diag.Fail("VERDICT_STALE", "the verdict of "+d.task.ID+" "+format, args...)
		return listOf(refusal.At(verdict.Where("reviewed_sha")).
			Remedy("%s%s", remedy, auditRemedy(d.Snapshot, d.task.ID)))
	}
	reviewed := git.Short(verdict.Commit())
	switch {
	case !verdict.Passes() || d.commit == "":
	case d.logged:
		if unseen := unseenBy(d, verdict.Commit()); unseen != "" {
			return stale("", "is for %s, and does not cover %s", reviewed, unseen)
		}
	case d.unmerged:
		if d.History.Stored(verdict.Commit()) != d.commit {
			return stale("", "is not for the tip of %s", d.Worktree(d.task.ID).Branch)
		}
	case !d.History.Reviews(verdict.Commit(), d.commit):
		return stale("give the audited commit to --sha, or ", "is for %s, not %s", reviewed, git.Short(d.commit))
	}
	return nil
}

// unseenBy names the first commit of a logged task that a review or a test run is behind, or is empty.
func unseenBy(d done, reviewed string) string {
	phase := d.task.Phase
	plainlyCovered := git.SameID(reviewed, d.commit) && len(phase.Corrections) == 0
	if plainlyCovered || !d.hasHistory() {
		return ""
	}
	if !sawTask(d.History, reviewed, d.task) {
		return "its commit " + git.Short(d.commit)
	}
	for _, correction := range d.History.Touching(phase, d.task) {
		if !sawCorrection(d.History, reviewed, correction) {
			return "the correction " + git.Short(correction.Commit())
		}
	}
	return ""
}

// awaitsReviewOrIsGone knows a correction of an open phase that is not audited yet,
// and a review of commits that are gone, which proves nothing either way.
func awaitsReviewOrIsGone(d done) bool {
	h, phase := d.History, d.task.Phase
	onlyCorrectionUnseen := sawTask(h, d.Verdict(d.task).Commit(), d.task) && len(h.Touching(phase, d.task)) > 0
	return commitsAreGone(h, phase) || phase.Status() != execlog.Done && onlyCorrectionUnseen
}

func commitsAreGone(h *history.History, phase *execlog.Phase) bool {
	return len(h.Lost(history.PhaseRecords(phase))) > 0
}

func stubChangedNothing(d done) diag.List {
	verdict := d.Verdict(d.task)
	if !verdict.Passes() || !verdict.Stub() || !d.hasHistory() {
		return nil
	}
	// A squash gives one task the changes of many.
	if d.logged && d.History.Current(d.commit) != d.History.Stored(d.commit) {
		return nil
	}
	files := d.History.Files(d.changes()...)
	if len(files) == 0 {
		return nil
	}
	refusal := diag.Fail("VERDICT_INVALID", "the verdict says that %s changed no file, but it changed %s",
		d.task.ID, diag.Some(files))
	return listOf(refusal.At(verdict.Where("skip_reason")).Remedy("%s", auditRemedy(d.Snapshot, d.task.ID)))
}

// withoutRepeats drops the findings that an earlier one has already stated.
func withoutRepeats(findings diag.List) diag.List {
	var kept diag.List
	for _, finding := range findings {
		if !kept.Has(finding) {
			kept.Add(finding)
		}
	}
	return kept
}
