// Package progress starts a plan's log, and moves its tasks and phases.
package progress

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
)

// Move is a change of status asked of `log update`.
type Move struct {
	Status         string // in capitals
	Task           string // empty for the phase itself
	Commit         string
	Reason         string
	AllowDuplicate bool
}

// Level tells the results of `log update` apart.
type Level string

// What `log update` can change.
const (
	TaskLevel       Level = "task"
	PhaseLevel      Level = "phase"
	CorrectionLevel Level = "correction"
)

// Update moves a task or a phase through its gate, and returns TaskMoved or PhaseMoved.
func Update(w *world.World, planDir, phaseFile string, move Move) (diag.Result, error) {
	open := change.Plan[diag.Result]
	if move.Status == execlog.Blocked || move.Status == execlog.Waiting {
		open = change.EvenIfEdited[diag.Result]
	}
	return open(w, planDir, func(p *change.Locked) (diag.Result, error) {
		phase, err := p.FindPhase(phaseFile)
		if err != nil {
			return nil, err
		}
		if move.Task == "" {
			return movePhase(p, phase, move)
		}
		return moveTaskOf(p, phase, move)
	})
}

func printMove(text *diag.Text, subject, from, to, detail string) {
	if detail != "" {
		detail = " (" + detail + ")"
	}
	if from == to {
		text.Line("%s: already %s%s", subject, to, detail)
	} else {
		text.Line("%s: %s → %s%s", subject, from, to, detail)
	}
}
