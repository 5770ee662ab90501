package api

import (
	"cmp"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/command/packet"
	"pocketto/core/command/progress"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
)

func runReport(c *call) (diag.Result, error) {
	answer, err := c.input("-")
	if err != nil {
		return nil, err
	}
	s, err := load.Open(c.World, c.arg(0))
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
		move := progress.Move{Status: execlog.Blocked, Task: task.ID, Reason: cmp.Or(remark, "the implementer gave no reason")}
		if _, err := progress.Update(c.World, c.arg(0), task.Phase.File(), move); err != nil {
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
