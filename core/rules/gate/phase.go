package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// PhaseStatus judges a move of a phase. Staying where it is always passes.
func PhaseStatus(s *snapshot.Snapshot, phase *execlog.Phase, status string) diag.List {
	from := phase.Status()
	if from == status {
		return nil
	}
	var findings diag.List
	invalid := diag.Fail("INVALID_PHASE_TRANSITION", "phase %d cannot go from %s to %s", phase.Order(), from, status).At(s.Log.Where(phase.Object, "status"))
	switch {
	case from == execlog.Done:
		findings.Add(invalid.Remedy("DONE is final; record a fix as a --correction of the open phase, or put it in a new plan"))
	case from == execlog.Review && status == execlog.Waiting:
		findings.Add(invalid.Remedy("record a fix with --correction; the phase stays in REVIEW"))
	case status == execlog.Done && from != execlog.Review:
		findings.Add(invalid.Remedy("it must be in REVIEW first; %s says what is left", s.Command("next", s.Arg())), unfinished(s, phase))
	case status == execlog.Review:
		findings.Add(unfinished(s, phase), earlierPhases(s.Ledger, phase), PassCurrent(s, phase), OnPhaseBranch(s, phase))
		findings.Add(regressions(s, phase)...)
		findings.Add(unaccounted(s, phase)...)
	case status == execlog.Done:
		findings.Add(closing(s, phase)...)
	}
	findings.Add(PlanOpen(s.Ledger))
	return findings
}

func unfinished(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	if tasks := phase.Unfinished(); len(tasks) > 0 {
		return diag.Fail("TASKS_NOT_DONE", "phase %d has unfinished tasks: %s", phase.Order(), diag.Some(execlog.IDs(tasks))).
			At(s.Log.Where(tasks[0].Object, "status")).Remedy("finish them: %s", s.Command("next", s.Arg()))
	}
	if len(phase.Tasks) == 0 && phase.Status() != execlog.Done {
		return diag.Fail("NO_TASKS", "phase %d lists no tasks", phase.Order()).At(s.Log.Where(phase.Object, "tasks")).
			Remedy("fill them in: %s", s.Command("log", "init", s.Arg()))
	}
	return nil
}

func closing(s *snapshot.Snapshot, phase *execlog.Phase) diag.List {
	var findings diag.List
	if findings.Add(unfinished(s, phase), earlierPhases(s.Ledger, phase), s.NeedGit()); s.History == nil {
		return findings
	}
	for _, task := range phase.Tasks {
		if task.Commit() != "" {
			findings.Add(Fresh(s, task))
		} else if task.IsDone() {
			findings.Add(diag.Fail("SHA_REQUIRED", "%s is DONE with no commit", task.ID).At(s.Log.Where(task.Object, "status")).
				Remedy("%s", s.Command(Finish(s.Ledger, task, "<commit>")...)))
		}
	}
	for _, correction := range UnreviewedCorrections(s, phase) {
		findings.Add(diag.Fail("CORRECTION_UNREVIEWED", "nobody has reviewed the correction %s", git.Short(correction.Commit())).
			At(s.Log.Where(correction.Object, "sha")).Remedy("it belongs to the pass of this phase; %s", auditRemedy(s, phase.Key())))
	}
	return slices.Concat(findings, regressions(s, phase), unaccounted(s, phase))
}

// unaccounted warns of commits that the log misses, and of those that history misses.
func unaccounted(s *snapshot.Snapshot, phase *execlog.Phase) diag.List {
	if s.History == nil || len(phase.Unfinished()) > 0 {
		return nil
	}
	if lost := LostCommits(s, history.PhaseRecords(phase)); lost != nil {
		return diag.List{lost.AsWarning()}
	}
	var ids []string
	for _, commit := range s.History.Stray() {
		if !s.History.Saw(s.Pass(phase).Commit(), commit.ID) {
			ids = append(ids, git.Short(commit.ID))
		}
	}
	if ids == nil {
		return nil
	}
	return diag.List{diag.Warn("unrecorded-commit", "no task or correction covers the commit %s", diag.Some(ids)).
		Remedy("%s", s.Command(s.UpdateCommand(phase, "--correction", ids[0], "--for-task", "<id>")...))}
}

// LostCommits refuses records that HEAD's history no longer holds.
func LostCommits(s *snapshot.Snapshot, records []history.Record) *diag.Finding {
	var labels []string
	for _, record := range s.History.Lost(records) {
		labels = append(labels, record.Label())
	}
	if labels == nil {
		return nil
	}
	remedy := "check out the plan's branch or, after a rebase or squash: " + s.Command("log", "relink", s.Arg())
	if s.History.Shallow {
		remedy = "this clone is shallow; run `git fetch --unshallow`"
	}
	return diag.Fail("COMMITS_NOT_IN_HISTORY", "the history of HEAD does not hold the commit of %s", diag.Some(labels)).
		In(s.Path(execlog.File)).Remedy("%s", remedy)
}

// OnPhaseBranch refuses a stacked phase anywhere but on its own branch.
func OnPhaseBranch(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	switch {
	case !s.Log.Stacked():
		return nil
	case s.History == nil:
		return s.NeedGit()
	case phase.Branch() == "":
		previous := s.Log.Phases[max(phase.Position-1, 0)]
		return diag.Fail("LIFECYCLE_BRANCH_REQUIRED", "phase %d has no branch yet", phase.Order()).At(s.Log.Where(phase.Object, "branch")).
			Remedy("hand off the phase before it: %s", s.Command("log", "handoff", s.Arg(), previous.File()))
	case s.History.Branch != phase.Branch():
		return diag.Fail("PHASE_BRANCH_MISMATCH", "phase %d belongs on the branch %s, which is not checked out", phase.Order(), phase.Branch()).
			At(s.Log.Where(phase.Object, "branch")).Remedy("%s", SwitchTo(s.Shell, phase.Branch())+"\nor, if that branch is gone, make it here: "+s.Words("git", "switch", "-c", phase.Branch()))
	}
	return nil
}

// PlanClose judges closing the plan. Awaiting is the phase whose handoff is due, or nil.
func PlanClose(s *snapshot.Ledger, awaiting *execlog.Phase) diag.List {
	var findings diag.List
	if s.Log.Status() == execlog.Done {
		return nil
	}
	if open := s.Log.Open(); open != nil {
		refusal := diag.Fail("PHASES_NOT_DONE", "phase %d is %s", open.Order(), open.Status())
		if open.Status() == execlog.Done {
			refusal.Message += ", but has unfinished tasks: " + diag.Some(execlog.IDs(open.Unfinished()))
		}
		findings.Add(refusal.At(s.Log.Where(open.Object, "status")).Remedy("go on with it: %s", s.Command("next", s.Arg())))
	} else if awaiting != nil {
		findings.Add(diag.Fail("HANDOFF_REQUIRED", "phase %d is not handed off, which must come before the plan closes", awaiting.Order()).
			Remedy("%s", s.Command("log", "handoff", s.Arg(), awaiting.File())))
	}
	return findings
}

// Correction judges recording a commit as a fix, for a task or nil.
func Correction(s *snapshot.Snapshot, phase *execlog.Phase, revision string, forTask *execlog.Task) diag.List {
	var findings diag.List
	commit, refusal := liveCommit(s, revision)
	if refusal != nil {
		return diag.List{refusal}
	}
	h := s.History
	invalid := func(why, remedy string) {
		findings.Add(diag.Fail("INVALID_CORRECTION", "%s cannot be a correction: %s", git.Short(commit), why).Remedy("%s", remedy))
	}
	if s.Log.Baseline() == "" && !slices.ContainsFunc(s.Log.Tasks, func(t *execlog.Task) bool { return t.Commit() != "" }) {
		findings.Add(diag.Fail("NO_BASELINE", "the log names no commit that this one could correct").Remedy("finish a task first"))
	}
	if open := s.Log.Open(); open != phase {
		remedy := "put further work in a new plan"
		if open != nil {
			remedy = "record it in " + open.File()
		}
		findings.Add(PlanOpen(s.Ledger), diag.Fail("PHASE_NOT_OPEN", "a correction belongs to the open phase, and phase %d is not it", phase.Order()).Remedy("%s", remedy))
	}
	files := h.Changed(commit)
	switch sharers := Sharers(s, nil, commit); {
	case len(sharers) > 0:
		invalid("it is the commit of "+diag.Some(sharers), "commit the fix, and give that commit")
	case h.BeforePlan(commit):
		invalid("it is from before the plan started", "commit the fix, and give that commit")
	case slices.Contains(files, s.FromTop(s.Path(execlog.File))):
		invalid("it changes "+execlog.File, "take the log out of it; for the newest commit: "+
			s.Words("git", "reset", "-q", "HEAD~1", "--", s.Show(s.Path(execlog.File)))+" && git commit --amend --no-edit")
	case forTask != nil && forTask.Commit() == "":
		invalid(forTask.ID+" is not DONE", "a fix before DONE is an ordinary commit of the task; have it audited with the rest")
	case forTask != nil && h.Saw(h.Current(forTask.Commit()), commit):
		invalid("the audit of "+forTask.ID+" has covered it", "give a commit made after the task was DONE")
	case forTask == nil && len(files) > 0 && len(h.Owners(files, commit)) == 0:
		findings.Add(diag.Fail("CORRECTION_OWNER_REQUIRED", "no finished task has touched the files of %s, so nobody would review it", git.Short(commit)).
			Remedy("say whose it is: %s", s.Command(s.UpdateCommand(phase, "--correction", git.Short(commit), "--for-task", "<id>")...)))
	}
	return findings
}
