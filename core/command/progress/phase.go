package progress

import (
	"strconv"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/command/change"
	"pocketto/core/events/emit"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/rules/gate"
)

// PhaseMoved is the result of `log update` for a phase.
type PhaseMoved struct {
	diag.Outcome
	PlanDir     string             `json:"planDir"`
	PhaseFile   string             `json:"phaseFile"`
	Level       Level              `json:"level"`
	OldStatus   string             `json:"oldStatus"`
	NewStatus   string             `json:"newStatus"`
	Event       *emit.EventSummary `json:"event"`
	Dispatch    emit.Dispatch      `json:"dispatch"`
	Phases      []*jsondoc.Object  `json:"phases"`
	NextActions *emit.NextActions  `json:"next_actions,omitempty"` // only with an event

	phase *execlog.Phase
}

// Print gives the text.
func (r *PhaseMoved) Print(text *diag.Text) {
	printMove(text, "Phase "+strconv.Itoa(r.phase.Order()), r.OldStatus, r.NewStatus, r.phase.Reason())
	if r.NextActions != nil {
		r.NextActions.Print(text)
	}
}

func movePhase(p *change.Locked, phase *execlog.Phase, move Move) (*PhaseMoved, error) {
	old, before := phase.Status(), phase.Content()
	entersReview := move.Status == execlog.Review && old != execlog.Review
	finishes := move.Status == execlog.Done && old != execlog.Done
	var err error
	if entersReview || finishes {
		err = p.Gather()
	} else {
		err = p.GatherFiles()
	}
	if err != nil {
		return nil, err
	}
	findings := gate.PhaseStatus(p.Snapshot, phase, move.Status)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	var event *journal.Event
	if entersReview {
		event, err = p.RaiseEvent(&findings, func(j *journal.Journal) (journal.Draft, error) {
			return gate.CompletionEvent(p.Snapshot, phase, p.ReadCompletion(phase, j))
		})
		if err != nil {
			return nil, err
		}
	}
	phase.Move(move.Status, move.Reason)
	if phase.Content() != before {
		if err := p.SaveLogAfter(event); err != nil {
			return nil, err
		}
	}
	result := &PhaseMoved{
		Outcome:   diag.Outcome{Warnings: findings},
		PlanDir:   p.Typed,
		PhaseFile: phase.File(),
		Level:     PhaseLevel,
		OldStatus: old,
		NewStatus: move.Status,
		Event:     emit.Summarise(event),
		Dispatch:  emit.DispatchOf(p.Site, event),
		Phases:    p.Log.StoredPhases(),
		phase:     phase,
	}
	if event != nil {
		result.NextActions = new(p.AskForDrain())
	}
	return result, nil
}
