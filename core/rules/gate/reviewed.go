package gate

import (
	"slices"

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
	{judge: retestsPass, reportedAs: "evidence", excused: stillOpen},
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

// retestsPass keeps a phase from moving on over a retest that failed, unless the user waived it.
func retestsPass(r reviewed) diag.List {
	if r.logged {
		return retestsClosedOver(r)
	}
	if !r.hasHistory() || RetestsWaived(r.Snapshot, r.phase) {
		return nil
	}
	return failedRetests(r.Snapshot, r.phase)
}

// retestsClosedOver looks back. Later work has moved the code on since, and may have run the tests again.
func retestsClosedOver(r reviewed) diag.List {
	pass := r.Pass(r.phase)
	failing := r.failingTasks()
	if len(failing) == 0 {
		return nil
	}
	hasHistory := r.hasHistory()
	if pass.ByUser() != "" && PassCurrent(r.Snapshot, r.phase) == nil {
		return nil
	}
	var broken []Retest
	if hasHistory {
		broken = BrokenTasks(r.Snapshot, r.phase)
	} else {
		broken = r.failedAtPass(failing)
	}
	var findings diag.List
	for _, retest := range broken {
		if !r.correctedLater(retest.Task) {
			findings.Add(testsFailing(r.Snapshot, retest.Task, retest.Run).Remedy("%s", frozenFailure))
		}
	}
	return findings
}

// failingTasks lists those of the phase, and those that it corrected, whose latest run failed.
func (r reviewed) failingTasks() []*execlog.Task {
	tasks := slices.Clone(r.phase.Tasks)
	for _, correction := range r.phase.Corrections {
		tasks = append(tasks, namedTasks(r.Log, correction)...)
	}
	return slices.DeleteFunc(tasks, func(task *execlog.Task) bool { return !hasFailed(r.Evidence(task).Latest()) })
}

// failedAtPass is the broken retests that show with no history: those at the very commit of the pass.
func (r reviewed) failedAtPass(failing []*execlog.Task) (broken []Retest) {
	for _, task := range failing {
		run := r.Evidence(task).Latest()
		if git.SameID(run.Commit(), r.Pass(r.phase).Commit()) {
			broken = append(broken, Retest{task, run})
		}
	}
	return broken
}

// correctedLater reports a task whose tests a later phase answers for.
func (r reviewed) correctedLater(task *execlog.Task) bool {
	touches := func(correction *execlog.Correction) bool {
		unsaid := !correction.Has("affected_tasks") // by pocketto-pi, so it may touch any
		return unsaid || slices.Contains(namedTasks(r.Log, correction), task)
	}
	return slices.ContainsFunc(r.Log.Phases[r.phase.Position+1:], func(later *execlog.Phase) bool {
		return slices.ContainsFunc(later.Corrections, touches)
	})
}

// namedTasks lists the tasks that a correction's own entry says it touches.
func namedTasks(log *execlog.Log, correction *execlog.Correction) (tasks []*execlog.Task) {
	for _, id := range append(correction.Texts("affected_tasks"), correction.ForTask()) {
		if task := log.Task(id); task != nil {
			tasks = append(tasks, task)
		}
	}
	return tasks
}
