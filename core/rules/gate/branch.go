package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
)

// SwitchTo is the command to suggest for changing branch. A plain `git switch` writes over ignored files.
func SwitchTo(shell diag.Shell, branch string) string {
	return shell.Words("git", "switch", branch, "--no-overwrite-ignore")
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
		return diag.Fail("LIFECYCLE_BRANCH_REQUIRED", "phase %d has no branch yet", phase.Order()).
			At(s.Log.Where(phase.Object, "branch")).
			Remedy("hand off the phase before it: %s", s.Command("log", "handoff", s.Arg(), previous.File()))
	case s.History.Branch != phase.Branch():
		create := s.Words("git", "switch", "-c", phase.Branch())
		return diag.Fail("PHASE_BRANCH_MISMATCH", "phase %d belongs on the branch %s, which is not checked out",
			phase.Order(), phase.Branch()).
			At(s.Log.Where(phase.Object, "branch")).
			Remedy("%s\nor, if that branch is gone, make it here: %s", SwitchTo(s.Shell, phase.Branch()), create)
	}
	return nil
}

// BranchStrategy refuses to change how a started plan uses branches. Empty asks for no change.
func BranchStrategy(log *execlog.Log, asked string) *diag.Finding {
	if asked == "" || (asked == "stacked") == log.Stacked() {
		return nil
	}
	return diag.Fail("PHASE_BRANCHES_LOCKED",
		"the branch strategy was chosen when the log was started, and is not %s", asked).
		At(log.Where(log.Header, "phase_branches")).
		Remedy("leave --phase-branches out; or, if no task has started, delete log.json and repeat the command")
}

// HasHandoffs refuses `log handoff` in a plan that has none.
func HasHandoffs(s *snapshot.Ledger) *diag.Finding {
	if refusal := PlanID(s.Location); refusal != nil || s.Log.Stacked() {
		return refusal
	}
	return diag.Fail("HANDOFF_NOT_STACKED", "this plan has no branch per phase, so there is nothing to hand off").
		Remedy("%s", s.Command("close", s.Arg()))
}
