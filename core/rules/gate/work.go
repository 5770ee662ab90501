package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// Workable refuses to test, audit or merge a task out of turn, or while git is half-way in its worktree.
func Workable(s *snapshot.Snapshot, task *execlog.Task) diag.List {
	var findings diag.List
	findings.Add(s.Underway(task).Refusal(s.Shell))
	return append(findings, inTurn(s, task)...)
}

// inTurn refuses a task whose turn is over or has not come.
func inTurn(s *snapshot.Snapshot, task *execlog.Task) diag.List {
	var findings diag.List
	if task.IsDone() && task.Phase.Status() == execlog.Done {
		remedy := "put further work in a new plan"
		if open := s.Log.Open(); open != nil {
			remedy = "a correction to it is tested and reviewed with the open phase, " + open.Key()
		}
		findings.Add(diag.Fail("PHASE_CLOSED", "the phase of %s is closed, and its verdict is frozen", task.ID).
			Remedy("%s", remedy))
		return findings
	}
	findings.Add(PlanOpen(s.Ledger))
	if !task.IsDone() {
		findings.Add(Ready(s.Ledger, task)...)
	}
	if findings == nil {
		findings.Add(OnPhaseBranch(s, task.Phase))
	}
	findings.Add(s.Evidence(task).Problem)
	return findings
}

// Judged reports whether a task's verdict is of its work as it now is. A pass that leaves a question open is not.
func Judged(s *snapshot.Snapshot, work *snapshot.Work) bool {
	if s.Verdict(work.Task).Passes() && len(OpenQuestions(s, work)) > 0 {
		return false
	}
	if passOutworded(s, work.Task) {
		return false
	}
	commit := s.Verdict(work.Task).Commit()
	if work.Worktree != nil {
		return s.History.Stored(commit) == work.Tip
	}
	onlyMerged := s.History.Reviews(commit, work.Tip) && MergeUnaudited(s, work.Task) == nil
	return s.History.Saw(commit, work.Tip) || onlyMerged
}

// NeedsFix reports whether the work as it now is has failed its tests or its audit.
func NeedsFix(s *snapshot.Snapshot, work *snapshot.Work) bool {
	verdict := s.Verdict(work.Task)
	foundFault := verdict.Fails() && (verdict.Overall() == review.Failed || verdict.Escalated())
	return hasFailed(work.Run) || foundFault && Judged(s, work)
}

// Dispatch judges handing a task to an implementer: no packet, no spawn.
func Dispatch(s *snapshot.Snapshot, work *snapshot.Work, packet *plan.Task) diag.List {
	task := work.Task
	findings := Workable(s, task)
	// An implementer can finish what was left half done, as long as the worktree is on its branch.
	if work.Worktree != nil && work.Worktree.Open {
		findings = inTurn(s, task)
	}
	switch {
	case task.Status() == execlog.Blocked || task.Phase.Status() == execlog.Blocked:
		findings.Add(diag.Fail("TASK_BLOCKED", "%s or its phase is BLOCKED", task.ID).
			Remedy("see what it waits for: %s", s.Command("next", s.Arg())))
	case packet.Manual:
		findings.Add(diag.Fail("TASK_IS_MANUAL", "%s is marked [manual], so it is the user's and is never dispatched",
			task.ID).
			At(packet.Place).
			Remedy("hand the user this file"))
	case task.IsDone() && findings == nil && !NeedsFix(s, work):
		findings.Add(diag.Fail("TASK_ALREADY_DONE", "%s is DONE, and no finding against it is open", task.ID).
			Remedy("%s", s.Command("next", s.Arg())))
	}
	findings.Add(packet.Incomplete(), checkpoint(s, task.ID, Budget(s, task)), worktreeReady(s, work))
	findings.Add(foundationOf(s, task))
	return findings
}

// Audit judges handing a task to an auditor.
func Audit(s *snapshot.Snapshot, work *snapshot.Work, packet *plan.Task) diag.List {
	findings := Workable(s, work.Task)
	findings.Add(packet.Incomplete())
	if findings == nil {
		findings.Add(noChanges(s, work), checkpoint(s, work.Task.ID, Budget(s, work.Task)))
	}
	return findings
}

// Empty reports a task that has changed no file.
func Empty(work *snapshot.Work) bool {
	// A correction that is a merge, or that undoes another, has no files of its own to show.
	corrected := work.Task.IsDone() && len(work.Task.Phase.Corrections) > 0 && len(work.Commits) > 0
	return len(work.Files) == 0 && !corrected
}

func noChanges(s *snapshot.Snapshot, work *snapshot.Work) *diag.Finding {
	if !Empty(work) {
		return nil
	}
	return diag.Fail("NO_CHANGES", "%s has no committed change to audit, and an empty diff never passes by itself",
		work.Task.ID).
		Remedy("commit the work; if it rightly changes nothing, the user says so: %s",
			s.Command(ByUserCommand(s.Ledger, work.Task.ID)...))
}

// ByUserCommand is the user's own pass of a task or a phase.
func ByUserCommand(s *snapshot.Ledger, subject string) []string {
	return []string{"review", "record", s.Arg(), subject, "--by-user", "<reason>"}
}

// Verify judges running a task's tests, given what is uncommitted in its tree.
func Verify(s *snapshot.Snapshot, work *snapshot.Work, dirt []string) diag.List {
	findings := Workable(s, work.Task)
	findings.Add(worktreeReady(s, work), Uncommitted(dirt), NeedCommit(s))
	return findings
}

// NeedCommit refuses a repository in which nothing is committed yet.
func NeedCommit(s *snapshot.Snapshot) *diag.Finding {
	if s.History.Head != "" {
		return nil
	}
	return diag.Fail("UNKNOWN_SHA", "this repository has no commit yet").Remedy("commit the work")
}

// Uncommitted refuses changes to the code that no commit holds.
func Uncommitted(dirt []string) *diag.Finding {
	if len(dirt) == 0 {
		return nil
	}
	return diag.Fail("UNCOMMITTED_CHANGES",
		"the code has uncommitted changes, so the result would not be that of a commit: %s",
		diag.Some(dirt)).
		With(diag.Details{Paths: dirt}).Remedy("commit, remove or ignore them")
}

// OutOfScope warns of changed files that the task does not declare.
func OutOfScope(s *snapshot.Snapshot, work *snapshot.Work) *diag.Finding {
	declared := s.Declared(work.Task)
	isDeclared := func(file string) bool { return history.Declares(declared, file) }
	outside := slices.DeleteFunc(slices.Clone(work.Files), isDeclared)
	if len(declared) == 0 || len(outside) == 0 {
		return nil
	}
	return diag.Warn("outside-scope", "%s changed files that it does not declare: %s",
		work.Task.ID, diag.Some(outside)).
		With(diag.Details{Paths: outside}).
		Remedy("nothing, if that was meant; the auditor is told")
}

// moved refuses a review of one commit when the work has gone on to another.
func moved(s *snapshot.Snapshot, revision, tip string) *diag.Finding {
	if revision == "" {
		return nil
	}
	commit := s.History.Resolve(revision)
	if commit == "" {
		_, refusal := liveCommit(s, revision)
		return refusal
	}
	if commit == tip || s.History.Contains(commit, tip) {
		return nil
	}
	return diag.Fail("REVIEW_OUTDATED", "the review is of %s, but the work has gone on to %s",
		git.Short(commit), git.Short(tip)).
		Remedy("review that commit")
}

// Record judges recording an audit. Revision is the commit that the auditor was given, or empty.
func Record(s *snapshot.Snapshot, work *snapshot.Work, j *review.Judgement, revision string) diag.List {
	task := work.Task
	findings := Workable(s, task)
	findings.Add(NeedCommit(s), moved(s, revision, work.Tip))
	if findings != nil {
		return findings
	}
	if j.ByUser == "" {
		findings.Add(noChanges(s, work), checkpoint(s, task.ID, Budget(s, task)))
	}
	switch {
	case !j.Passes():
	case hasFailed(Standing(s, work)):
		findings.Add(testsFailing(s, task, Standing(s, work)))
	case work.Run.Object == nil && !Empty(work):
		findings.Add(diag.Warn("tests-not-run", "the tests of %s were not run on this commit", task.ID).
			Remedy("%s", s.Command("verify", s.Arg(), task.ID)))
	}
	if findings.Err() == nil {
		findings.Add(answersAll(s, task.ID, s.Verdict(task).Record, OpenQuestions(s, work), j)...)
	}
	return findings
}

// Unbegun reports commits that touch none of the task's declared files and were never
// examined. They may be someone's aside, so their failing tests cost no round.
func Unbegun(s *snapshot.Snapshot, work *snapshot.Work) bool {
	declared := s.Declared(work.Task)
	isDeclared := func(file string) bool { return history.Declares(declared, file) }
	unexamined := s.Evidence(work.Task).Missing() && s.Verdict(work.Task).Missing()
	return len(declared) > 0 && unexamined && !slices.ContainsFunc(work.Files, isDeclared)
}
