package cli

import (
	"cmp"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/jsondoc"
	"pocketto/core/packet"
	"pocketto/core/state"
	"pocketto/core/workflow"
)

func runReport(c *call) (*diag.Report, error) {
	answer, err := c.input("-")
	if err != nil {
		return nil, err
	}
	s, err := state.Open(c.World, c.arg(0))
	if err != nil {
		return nil, err
	}
	task, err := s.FindTask(c.arg(1))
	if err != nil && s.PhaseNamed(c.arg(1)) == nil {
		return nil, err
	}
	outcome, remark := packet.ReadReport(answer.Text)
	// Finished work, and a phase's fix, have no status to change.
	if outcome == packet.Blocked && task != nil && !task.IsDone() {
		move := workflow.Move{Status: execlog.Blocked, Task: task.ID, Reason: cmp.Or(remark, "the implementer gave no reason")}
		if _, err := workflow.Update(c.World, c.arg(0), task.Phase.File(), move); err != nil {
			return nil, err
		}
	}
	summary := strings.Trim(outcome+": "+remark, ": ")
	report := &diag.Report{Data: jsondoc.New(
		"outcome", jsondoc.OrNull(outcome), "summary", summary,
		"halts", outcome == packet.Blocked || outcome == packet.NeedsContext, "noteworthy", outcome == packet.Concerns,
	)}
	report.Text.Line("%s", summary)
	return report, nil
}
