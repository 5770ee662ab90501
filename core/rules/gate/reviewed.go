package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

// phaseRules is what must hold of a phase in REVIEW or DONE.
var phaseRules = []rule[reviewed]{
	{judge: tasksAreDone},
	{judge: earlierPhasesAreDone, onlyMoves: true}, // `check` says so of each task
	{judge: passIsCurrent, reportedAs: "phase-pass", excused: passWasOvertaken},
	{judge: passAnswersAll, reportedAs: "phase-pass"},
	{judge: branchIsCheckedOut, onlyMoves: true},
	{judge: verdictsAreFresh, onlyMoves: true}, // `check` asks these of each task
	{judge: tasksProvedAsWorded, onlyMoves: true},
	{judge: correctionsReviewed, reportedAs: "verdict-stale", excused: stillOpenOrGone},
	{judge: commitsAreAudited, excused: stillOpen},
	{judge: phaseIsGreen, reportedAs: "evidence", excused: runWasOvertaken},
}

// reviewed is the claim that a phase is in REVIEW, or DONE.
type reviewed struct {
	claim
	phase  *execlog.Phase
	status string
}

// entering reports a move to a status.
func (r reviewed) entering(status string) bool { return !r.logged && r.status == status }

func tasksAreDone(r reviewed) diag.List {
	refusal := unfinished(r.Snapshot, r.phase)
	if refusal == nil || !r.logged {
		return listOf(refusal)
	}
	tasks := execlog.IDs(r.phase.Unfinished())
	if len(tasks) == 0 {
		return nil // pocketto-pi may list none
	}
	finding := diag.Fail("PHASE_STATE", "phase %d is %s, but has unfinished tasks: %s",
		r.phase.Order(), r.status, diag.Some(tasks))
	return listOf(finding.At(r.Log.Where(r.phase.Object, "status")).Remedy("%s", untrusted(r.Ledger)))
}

func earlierPhasesAreDone(r reviewed) diag.List { return listOf(earlierPhases(r.Ledger, r.phase)) }

// passIsCurrent is not asked of closing, since each correction in REVIEW has its own audit.
func passIsCurrent(r reviewed) diag.List {
	switch {
	case r.entering(execlog.Done), r.logged && len(r.phase.Unfinished()) > 0:
		return nil
	case r.entering(execlog.Review), stillOpen(r) && len(r.phase.Corrections) > 0 && r.hasHistory():
		return listOf(PassCurrent(r.Snapshot, r.phase))
	}
	return listOf(passComplete(r.Snapshot, r.phase))
}

// passWasOvertaken knows a pass that a correction followed, or that was repeated and found something.
func passWasOvertaken(r reviewed) bool {
	pass := r.Pass(r.phase)
	return !pass.Missing() && pass.Problem == nil
}

func branchIsCheckedOut(r reviewed) diag.List {
	if !r.entering(execlog.Review) {
		return nil
	}
	return listOf(OnPhaseBranch(r.Snapshot, r.phase))
}

func verdictsAreFresh(r reviewed) diag.List {
	if !r.entering(execlog.Done) {
		return nil
	}
	if !r.hasHistory() {
		return listOf(r.NeedGit())
	}
	var findings diag.List
	for _, task := range r.phase.Tasks {
		if task.Commit() != "" {
			findings.Add(Fresh(r.Snapshot, task))
		} else if task.IsDone() {
			findings.Add(diag.Fail("SHA_REQUIRED", "%s is DONE with no commit", task.ID).
				At(r.Log.Where(task.Object, "status")).Remedy("%s", r.Command(Finish(r.Ledger, task, "<commit>")...)))
		}
	}
	return findings
}

func correctionsReviewed(r reviewed) diag.List {
	if r.entering(execlog.Review) || len(r.phase.Corrections) == 0 || !r.hasHistory() {
		return nil
	}
	code := "CORRECTION_UNREVIEWED"
	if r.logged {
		code = "VERDICT_STALE"
	}
	var findings diag.List
	for _, correction := range UnreviewedCorrections(r.Snapshot, r.phase) {
		findings.Add(diag.Fail(code, "nobody has reviewed the correction %s", git.Short(correction.Commit())).
			At(r.Log.Where(correction.Object, "sha")).
			Remedy("it belongs to the pass of this phase; %s", auditRemedy(r.Snapshot, r.phase.Key())))
	}
	return findings
}

func stillOpen(r reviewed) bool { return r.status != execlog.Done }

func stillOpenOrGone(r reviewed) bool { return stillOpen(r) || commitsAreGone(r.History, r.phase) }
