package audit

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/review"
	"pocketto/core/rules/gate"
)

// Reopen opens another recovery window for a task or a phase's pass that has used its own.
func Reopen(w *world.World, planDir, subject, reason string) (*diag.Report, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*diag.Report, error) {
		_, now, err := store.Clock(w)
		if err != nil {
			return nil, err
		}
		phase, task := p.PhaseNamed(subject), p.Log.Task(subject)
		if phase == nil {
			if task, err = p.FindTask(subject); err != nil {
				return nil, err
			}
			phase = task.Phase
		}
		if err := p.GatherFiles(); err != nil {
			return nil, err
		}
		budget := p.Pass(phase).Budget()
		if task != nil {
			budget = gate.Budget(p.Snapshot, task)
		}
		switch repeated := budget.Window > 1 && budget.Failures == 0; {
		case repeated:
		case !budget.Exhausted():
			return nil, diag.Fail("NO_CHECKPOINT", "%s still has fix rounds left", subject).Remedy("%s", p.Command("next", p.Arg()))
		case task != nil:
			budget.Window++
			err = p.Folder.Write(review.EvidenceFile(task.ID), jsondoc.Pretty(p.Evidence(task).WithWindow(task.ID, budget.Window, reason, now)))
		default:
			budget.Window++
			err = p.Folder.Write(review.PassFile(phase.Key()), jsondoc.Pretty(p.Pass(phase).WithWindow(budget.Window, reason, now)))
		}
		report := &diag.Report{Data: jsondoc.New("planDir", p.Typed, "subject", strings.TrimSpace(subject), "recoveryWindow", budget.Window)}
		report.Text.Line("%s is in recovery window %d: a new attempt, and two fix rounds.", subject, budget.Window)
		return report, err
	})
}
