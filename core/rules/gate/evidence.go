package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
)

// A failed test run stands until the tests are run again, so that a new or amended
// commit does not wipe it out. No run at all is not a failure: pocketto-pi kept none.
// The tests of a DONE task may also be run again, and fail, through no fault of the
// log. So `check` tells a failure that the task was logged over from one that came afterwards.

func evidenceIsReadable(d done) diag.List { return listOf(d.Evidence(d.task).Problem) }

func testsPass(d done) diag.List {
	failure := testsFailing(d.Snapshot, d.task, d.standingRun())
	if failure == nil || d.logged && failureWaived(d) {
		return nil
	}
	if d.logged && d.task.Phase.Status() == execlog.Done {
		failure.Remedy("%s", frozenFailure)
	}
	return listOf(failure)
}

const frozenFailure = "if the records were edited, recover them from git; otherwise mend the code in later work"

// standingRun is the run that the claim must answer to. Its Object is nil when there is none.
func (d done) standingRun() review.Run {
	evidence, verdict := d.Evidence(d.task), d.Verdict(d.task)
	audited := d.commit
	if verdict.Passes() {
		audited = verdict.Commit()
	}
	// With no history to ask, a run takes the audited commit in if it is of that commit, or came after the audit.
	run := evidence.Last(func(run review.Run) bool {
		return git.SameID(run.Commit(), audited) || !precedes(run, verdict)
	})
	anyFailure := hasFailed(run) || hasFailed(evidence.Latest())
	if (anyFailure || !d.logged) && d.hasHistory() {
		run = d.LastRun(d.task, d.History.Stored(audited))
	}
	// A task that rightly changes nothing is not held to attempts that were taken back.
	if run.Object == nil && !verdict.Stub() {
		return evidence.Latest()
	}
	return run
}

func hasFailed(run review.Run) bool { return run.Status() == review.RunFailed }

func precedes(run review.Run, verdict *review.Verdict) bool {
	return run.Int("after_cycle") < verdict.Cycle()
}

// passedOver reports a passing verdict that was written when the failure already stood.
func passedOver(d done) bool {
	verdict := d.Verdict(d.task)
	return verdict.Passes() && precedes(d.standingRun(), verdict)
}

// failureWaived reports a later failure that the user's pass of a phase waived, as earlier releases allowed.
func failureWaived(d done) bool {
	byUser := func(phase *execlog.Phase) bool { return d.Pass(phase).Passes() && d.Pass(phase).ByUser() != "" }
	return !d.task.Proven() && !passedOver(d) && slices.ContainsFunc(d.Log.Phases[d.task.Phase.Position:], byUser)
}

// failedAfterwards knows a failure of finished work. Whether its phase may move on is for phaseIsGreen to say.
func failedAfterwards(d done) bool {
	verdict, tested := d.Verdict(d.task), d.standingRun().Commit()
	ofAuditedCommit := verdict.Passes() && git.SameID(tested, verdict.Commit())
	canBeRunAgain := d.task.Phase.Status() != execlog.Done
	mustBeCleared := ofAuditedCommit && canBeRunAgain
	return !passedOver(d) && !mustBeCleared
}

// Standing is the run that a pass of some work must answer to.
func Standing(s *snapshot.Snapshot, work *snapshot.Work) review.Run {
	if work.Run.Object != nil || Empty(work) {
		return work.Run
	}
	return s.Evidence(work.Task).Latest()
}

func testsFailing(s *snapshot.Snapshot, task *execlog.Task, run review.Run) *diag.Finding {
	if !hasFailed(run) {
		return nil
	}
	return diag.Fail("TESTS_FAILING", "the latest test run of %s at %s failed, so it cannot pass",
		task.ID, git.Short(run.Commit())).
		In(s.Evidence(task).Path).
		Remedy("fix the code, or a wrong command in the plan, and run: %s", s.Command("verify", s.Arg(), task.ID))
}
