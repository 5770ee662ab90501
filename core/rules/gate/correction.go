package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// correctionRules is what must hold of a correction. pocketto-pi asked less, and a squash
// blurs whose a commit is, so most are asked only when the correction is recorded.
var correctionRules = []rule[fix]{
	{judge: fixIsNewCommit, onlyMoves: true},
	{judge: fixLeavesLogAlone, onlyMoves: true},
	{judge: fixIsOfDoneTask},
	{judge: fixFollowsAudit, onlyMoves: true},
	{judge: fixHasOwner, onlyMoves: true},
}

// fix is the claim that a commit corrects finished work.
type fix struct {
	claim
	phase   *execlog.Phase
	commit  string
	forTask string              // empty when none is named
	entry   *execlog.Correction // once it is logged
}

func loggedFix(c claim, entry *execlog.Correction) fix {
	return fix{claim: c, phase: entry.Phase, commit: entry.Commit(), forTask: entry.ForTask(), entry: entry}
}

func (f fix) invalid(why, remedy string) diag.List {
	refusal := diag.Fail("INVALID_CORRECTION", "%s cannot be a correction: %s", git.Short(f.commit), why)
	return listOf(refusal.Remedy("%s", remedy))
}

// Correction judges recording a commit as a fix, for a task or nil.
func Correction(s *snapshot.Snapshot, phase *execlog.Phase, revision string, forTask *execlog.Task) diag.List {
	commit, refusal := liveCommit(s, revision)
	if refusal != nil {
		return diag.List{refusal}
	}
	proposed := fix{claim: claim{Snapshot: s}, phase: phase, commit: commit}
	if forTask != nil {
		proposed.forTask = forTask.ID
	}
	findings := takesCorrections(s.Ledger, phase)
	// One reason is enough: the later ones often follow from it.
	findings.Add(judge(correctionRules, proposed).Lead())
	return findings
}

// RecordedCorrection is the log's entry for a commit, or nil. Recording it again changes nothing.
func RecordedCorrection(s *snapshot.Snapshot, commit string) *execlog.Correction {
	h := s.History
	for _, record := range history.Records(s.Log) {
		same := commit != "" && (h.Stored(record.Stored) == commit || h.Current(record.Stored) == commit)
		if record.Correction != nil && same {
			return record.Correction
		}
	}
	return nil
}

func takesCorrections(s *snapshot.Ledger, phase *execlog.Phase) diag.List {
	var findings diag.List
	hasCommit := func(task *execlog.Task) bool { return task.Commit() != "" }
	if s.Log.Baseline() == "" && !slices.ContainsFunc(s.Log.Tasks, hasCommit) {
		findings.Add(diag.Fail("NO_BASELINE", "the log names no commit that this one could correct").
			Remedy("finish a task first"))
	}
	open := s.Log.Open()
	if open == phase {
		return findings
	}
	remedy := "put further work in a new plan"
	if open != nil {
		remedy = "record it in " + open.File()
	}
	notOpen := diag.Fail("PHASE_NOT_OPEN", "a correction belongs to the open phase, and phase %d is not it",
		phase.Order())
	findings.Add(PlanOpen(s), notOpen.Remedy("%s", remedy))
	return findings
}

func fixIsNewCommit(f fix) diag.List {
	const remedy = "commit the fix, and give that commit"
	if sharers := Sharers(f.Snapshot, nil, f.commit); len(sharers) > 0 {
		return f.invalid("it is the commit of "+diag.Some(sharers), remedy)
	}
	if f.History.BeforePlan(f.commit) {
		return f.invalid("it is from before the plan started", remedy)
	}
	return nil
}

func fixLeavesLogAlone(f fix) diag.List {
	log := f.Path(execlog.File)
	if !slices.Contains(f.History.Changed(f.commit), f.FromTop(log)) {
		return nil
	}
	unstage := f.Words("git", "reset", "-q", "HEAD~1", "--", f.Show(log))
	return f.invalid("it changes "+execlog.File,
		"take the log out of it; for the newest commit: "+unstage+" && git commit --amend --no-edit")
}

func fixIsOfDoneTask(f fix) diag.List {
	task := f.Log.Task(f.forTask)
	switch {
	case f.forTask == "" || task != nil && task.Commit() != "":
		return nil
	case f.logged:
		return listOf(diag.Fail("TASK_STATE", "this correction is for %s, which is not a DONE task", f.forTask).
			At(f.Log.Where(f.entry.Object, "for_task")).Remedy(byHand))
	}
	return f.invalid(f.forTask+" is not DONE",
		"a fix before DONE is an ordinary commit of the task; have it audited with the rest")
}

func fixFollowsAudit(f fix) diag.List {
	task := f.Log.Task(f.forTask)
	if task == nil || !f.History.Saw(f.History.Current(task.Commit()), f.commit) {
		return nil
	}
	return f.invalid("the audit of "+task.ID+" has covered it", "give a commit made after the task was DONE")
}

func fixHasOwner(f fix) diag.List {
	files, short := f.History.Changed(f.commit), git.Short(f.commit)
	if f.forTask != "" || len(files) == 0 || len(f.History.Owners(files, f.commit)) > 0 {
		return nil
	}
	refusal := diag.Fail("CORRECTION_OWNER_REQUIRED",
		"no finished task has touched the files of %s, so nobody would review it", short)
	return listOf(refusal.Remedy("say whose it is: %s", correctionCommand(f.Ledger, f.phase, short, "<id>")))
}

func correctionCommand(s *snapshot.Ledger, phase *execlog.Phase, commit, task string) string {
	return s.Command(s.UpdateCommand(phase, "--correction", commit, "--for-task", task)...)
}

func correctionRemedy(s *snapshot.Ledger, task *execlog.Task) string {
	open := s.Log.Open()
	if open == nil {
		return "put further work in a new plan"
	}
	return "record a later fix with: " + correctionCommand(s, open, "<commit>", task.ID)
}
