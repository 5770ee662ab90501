package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
)

// Budget is what a task has used of its recovery window.
func Budget(s *snapshot.Snapshot, task *execlog.Task) review.Budget {
	return review.TaskBudget(s.Verdict(task), s.Evidence(task))
}

func checkpoint(s *snapshot.Snapshot, subject string, budget review.Budget) *diag.Finding {
	if !budget.Exhausted() {
		return nil
	}
	return diag.Fail("RECOVERY_CHECKPOINT", "%s has used its first attempt and both fix rounds", subject).
		Remedy("the user decides whether to go on: %s", s.Command(ReopenCommand(s.Ledger, subject)...))
}

// ReopenCommand opens another recovery window for a task or a phase's pass.
func ReopenCommand(s *snapshot.Ledger, subject string) []string {
	return []string{"review", "reopen", s.Arg(), subject}
}

// Reopen refuses another recovery window while the present one has rounds left. Where
// one was just opened the command is a repeat, which succeeds and changes nothing.
func Reopen(s *snapshot.Ledger, subject string, budget review.Budget) *diag.Finding {
	justOpened := budget.Window > 1 && budget.Failures == 0
	if justOpened || budget.Exhausted() {
		return nil
	}
	return diag.Fail("NO_CHECKPOINT", "%s still has fix rounds left", subject).Remedy("%s", s.Command("next", s.Arg()))
}
