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
	return diag.Fail("PLAN_CLOSED", "this plan is closed").
		At(s.Log.Where(s.Log.Header, "status")).Remedy("put further work in a new plan")
}

// TaskStatus judges a move to any status but DONE.
func TaskStatus(s *snapshot.Ledger, task *execlog.Task, status string) diag.List {
	invalid := func(message string) *diag.Finding {
		return diag.Fail("INVALID_TASK_TRANSITION", "%s", message).At(s.Log.Where(task.Object, "status"))
	}
	switch {
	case status == execlog.Review:
		return listOf(invalid("REVIEW is a status of phases; a task is WAITING, BLOCKED or DONE").
			Remedy("once its audit passes: %s", s.Command(Finish(s, task, "<commit>")...)))
	case task.IsDone():
		return listOf(invalid(task.ID+" is DONE, which is final").Remedy("%s", correctionRemedy(s, task)))
	case task.Status() != status:
		return listOf(PlanOpen(s))
	}
	return nil
}

// Finish is the command that marks a task DONE.
func Finish(s *snapshot.Ledger, task *execlog.Task, commit string) []string {
	return s.UpdateCommand(task.Phase, execlog.Done, "--task", task.ID, "--sha", commit)
}

// TaskDone judges marking a task DONE at a revision, which is empty without --sha.
func TaskDone(s *snapshot.Snapshot, task *execlog.Task, revision string, allowDuplicate bool) diag.List {
	if task.Commit() != "" {
		return repeatedDone(s, task, revision)
	}
	findings := listOf(PlanOpen(s.Ledger), s.Underway(task).Refusal(s.Shell))
	commit, refusal := auditedCommit(s, task, revision)
	if refusal != nil {
		return slices.Concat(findings, listOf(refusal), Ready(s.Ledger, task))
	}
	proposed := done{claim: claim{Snapshot: s}, task: task, commit: commit, mayShare: allowDuplicate}
	return append(findings, judge(doneRules, proposed)...)
}

func auditedCommit(s *snapshot.Snapshot, task *execlog.Task, revision string) (string, *diag.Finding) {
	if revision == "" {
		return "", diag.Fail("SHA_REQUIRED", "DONE needs the commit that was audited").
			Remedy("%s", s.Command(Finish(s.Ledger, task, "<commit>")...))
	}
	return liveCommit(s, revision)
}

func repeatedDone(s *snapshot.Snapshot, task *execlog.Task, revision string) diag.List {
	if revision == "" || git.SameID(revision, task.Commit()) {
		return nil
	}
	if h := s.History; h != nil && h.Resolve(revision) != "" {
		commit := h.Resolve(revision)
		if commit == h.Stored(task.Commit()) || commit == h.Current(task.Commit()) {
			return nil
		}
	}
	relink := s.Command("log", "relink", s.Arg())
	refusal := diag.Fail("DONE_SHA_FIXED", "%s is DONE at %s, and a done_sha never moves",
		task.ID, git.Short(task.Commit()))
	return listOf(refusal.At(s.Log.Where(task.Object, "done_sha")).
		Remedy("%s\nafter a rebase or an amended commit: %s", correctionRemedy(s.Ledger, task), relink))
}

// Ready refuses a task whose turn has not come.
func Ready(s *snapshot.Ledger, task *execlog.Task) diag.List {
	var findings diag.List
	if waiting := awaited(s, task); len(waiting) > 0 {
		findings.Add(diag.Fail("DEPENDENCY_NOT_DONE", "%s waits for %s", task.ID, diag.Some(execlog.IDs(waiting))).
			At(s.Log.Where(waiting[0].Object, "status")).Remedy("finish that first: %s", s.Command("next", s.Arg())))
	}
	findings.Add(earlierPhases(s, task.Phase))
	return findings
}

// awaited lists the dependencies of a task that are not DONE.
func awaited(s *snapshot.Ledger, task *execlog.Task) []*execlog.Task {
	return slices.DeleteFunc(s.Depends(task), (*execlog.Task).IsDone)
}

func earlierPhases(s *snapshot.Ledger, phase *execlog.Phase) *diag.Finding {
	for _, earlier := range s.Log.Phases[:phase.Position] {
		if earlier.Status() != execlog.Done {
			return diag.Fail("EARLIER_PHASE_NOT_DONE", "phase %d is %s, and phase %d waits for it",
				earlier.Order(), earlier.Status(), phase.Order()).
				At(s.Log.Where(earlier.Object, "status")).
				Remedy("finish and close it first: %s", s.Command("next", s.Arg()))
		}
	}
	return nil
}
