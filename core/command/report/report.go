// Package report takes the answer with which an implementer ends its work.
package report

import (
	"cmp"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/command/packet"
	"pocketto/core/command/progress"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
)

// Result says whether the work can go on.
type Result struct {
	diag.Outcome
	Word       packet.Outcome `json:"outcome" empty:"null"` // what the answer ends with, such as DONE
	Summary    string         `json:"summary"`
	Halts      bool           `json:"halts"`      // a person must act first
	Noteworthy bool           `json:"noteworthy"` // the work goes on, but the user should read the summary
}

// Print gives the summary.
func (r *Result) Print(text *diag.Text) { text.Line("%s", r.Summary) }

// Take reads the answer about a task or a phase's fix, and logs a task that is blocked.
func Take(w *world.World, planDir, subject, answer string) (*Result, error) {
	s, err := load.Open(w, planDir)
	if err != nil {
		return nil, err
	}
	task, err := s.FindTask(subject)
	if err != nil && s.PhaseNamed(subject) == nil {
		return nil, err
	}
	word, remark := packet.ReadReport(answer)
	// Finished work, and a phase's fix, have no status to change.
	if word == packet.Blocked && task != nil && !task.IsDone() {
		reason := cmp.Or(remark, "the implementer gave no reason")
		move := progress.Move{Status: execlog.Blocked, Task: task.ID, Reason: reason}
		if _, err := progress.Update(w, planDir, task.Phase.File(), move); err != nil {
			return nil, err
		}
	}
	return &Result{
		Word:       word,
		Summary:    strings.Trim(string(word)+": "+remark, ": "),
		Halts:      word == packet.Blocked || word == packet.NeedsContext,
		Noteworthy: word == packet.Concerns,
	}, nil
}
