// Package gate holds the rules of a plan in execution. Each function is pure,
// from a snapshot and an action to findings; an error among them refuses it.
package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
)

// PlanOpen refuses a change to a closed plan.
func PlanOpen(s *snapshot.Ledger) *diag.Finding {
	if s.Log.Status() != execlog.Done {
		return nil
	}
	return diag.Fail("PLAN_CLOSED", "this plan is closed").At(s.Log.Where(s.Log.Header, "status")).Remedy("put further work in a new plan")
}

// TaskStatus judges a move to any status but DONE.
func TaskStatus(s *snapshot.Ledger, task *execlog.Task, status string) diag.List {
	var findings diag.List
	refusal := diag.Fail("INVALID_TASK_TRANSITION", "").At(s.Log.Where(task.Object, "status"))
	switch {
	case status == execlog.Review:
		refusal.Message = "REVIEW is a status of phases; a task is WAITING, BLOCKED or DONE"
		findings.Add(refusal.Remedy("once its audit passes: %s", s.Command(Finish(s, task, "<commit>")...)))
	case task.IsDone():
		refusal.Message = task.ID + " is DONE, which is final"
		findings.Add(refusal.Remedy("%s", correctionRemedy(s, task)))
	case task.Status() != status:
		findings.Add(PlanOpen(s))
	}
	return findings
}

// Finish is the command that marks a task DONE.
func Finish(s *snapshot.Ledger, task *execlog.Task, commit string) []string {
	return s.UpdateCommand(task.Phase, execlog.Done, "--task", task.ID, "--sha", commit)
}

func correctionRemedy(s *snapshot.Ledger, task *execlog.Task) string {
	open := s.Log.Open()
	if open == nil {
		return "put further work in a new plan"
	}
	return "record a later fix with: " + s.Command(s.UpdateCommand(open, "--correction", "<commit>", "--for-task", task.ID)...)
}

// TaskDone judges marking a task DONE at a revision, which is empty without --sha.
func TaskDone(s *snapshot.Snapshot, task *execlog.Task, revision string, allowDuplicate bool) diag.List {
	if task.Commit() != "" {
		return repeatedDone(s, task, revision)
	}
	var findings diag.List
	findings.Add(PlanOpen(s.Ledger), s.Underway(task).Refusal(s.Shell))
	commit := ""
	if revision == "" {
		findings.Add(diag.Fail("SHA_REQUIRED", "DONE needs the commit that was audited").Remedy("%s", s.Command(Finish(s.Ledger, task, "<commit>")...)))
	} else {
		var refusal *diag.Finding
		commit, refusal = liveCommit(s, revision)
		findings.Add(refusal)
	}
	if commit != "" && !allowDuplicate {
		findings.Add(duplicate(s, task, commit))
	}
	findings.Add(Ready(s.Ledger, task)...)
	if commit != "" {
		findings.Add(admits(s, task, commit))
	}
	return findings
}

func repeatedDone(s *snapshot.Snapshot, task *execlog.Task, revision string) diag.List {
	if revision == "" || git.SameID(revision, task.Commit()) {
		return nil
	}
	if h := s.History; h != nil && h.Resolve(revision) != "" {
		if commit := h.Resolve(revision); commit == h.Stored(task.Commit()) || commit == h.Current(task.Commit()) {
			return nil
		}
	}
	return diag.List{diag.Fail("DONE_SHA_FIXED", "%s is DONE at %s, and a done_sha never moves", task.ID, git.Short(task.Commit())).
		At(s.Log.Where(task.Object, "done_sha")).
		Remedy("%s\nafter a rebase or an amended commit: %s", correctionRemedy(s.Ledger, task), s.Command("log", "relink", s.Arg()))}
}

// liveCommit resolves a revision that must be in HEAD's history.
func liveCommit(s *snapshot.Snapshot, revision string) (string, *diag.Finding) {
	if refusal := s.NeedGit(); refusal != nil {
		return "", refusal
	}
	commit := s.History.Resolve(revision)
	if commit == "" {
		return "", diag.Fail("UNKNOWN_SHA", "%s is not a commit of this repository", diag.Quoted(revision)).Remedy("commit the work, and give the id from `git rev-parse HEAD`")
	}
	if !s.History.Live(commit) {
		return "", diag.Fail("SHA_NOT_ANCESTOR", "%s is not in the history of HEAD", git.Short(commit)).Remedy("merge it first, or check out the plan's branch")
	}
	return commit, nil
}

// Sharers lists the other tasks that are DONE at a commit.
func Sharers(s *snapshot.Snapshot, task *execlog.Task, commit string) []string {
	return execlog.IDs(slices.DeleteFunc(slices.Clone(s.Log.Tasks), func(other *execlog.Task) bool {
		return other == task || other.Commit() == "" || s.History.Current(other.Commit()) != commit
	}))
}

// Borrowed reports whether a commit is the baseline, older, or another task's.
func Borrowed(s *snapshot.Snapshot, task *execlog.Task, commit string) bool {
	return duplicate(s, task, commit) != nil
}

func duplicate(s *snapshot.Snapshot, task *execlog.Task, commit string) *diag.Finding {
	whose := "from before the plan started"
	if others := Sharers(s, task, commit); len(others) > 0 {
		whose = "already the commit of " + diag.Some(others)
	} else if s.History.OnlyRecords(commit) {
		whose = "a commit of the plan's records, with no work of " + task.ID + " before it"
	} else if !s.History.BeforePlan(commit) {
		return nil
	}
	return diag.Fail("DUPLICATE_DONE_SHA", "%s is %s", git.Short(commit), whose).
		Remedy("name the commit of %s itself, merging parallel tasks one at a time;\nif it rightly made none, the user may add --allow-duplicate-sha", task.ID)
}

// Ready refuses a task whose turn has not come.
func Ready(s *snapshot.Ledger, task *execlog.Task) diag.List {
	var findings diag.List
	if waiting := slices.DeleteFunc(s.Depends(task), (*execlog.Task).IsDone); len(waiting) > 0 {
		findings.Add(diag.Fail("DEPENDENCY_NOT_DONE", "%s waits for %s", task.ID, diag.Some(execlog.IDs(waiting))).At(s.Log.Where(waiting[0].Object, "status")).
			Remedy("finish that first: %s", s.Command("next", s.Arg())))
	}
	findings.Add(earlierPhases(s, task.Phase))
	return findings
}

func earlierPhases(s *snapshot.Ledger, phase *execlog.Phase) *diag.Finding {
	for _, earlier := range s.Log.Phases[:phase.Position] {
		if earlier.Status() != execlog.Done {
			return diag.Fail("EARLIER_PHASE_NOT_DONE", "phase %d is %s, and phase %d waits for it", earlier.Order(), earlier.Status(), phase.Order()).
				At(s.Log.Where(earlier.Object, "status")).Remedy("finish and close it first: %s", s.Command("next", s.Arg()))
		}
	}
	return nil
}
