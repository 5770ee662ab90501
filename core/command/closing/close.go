// Package closing ends a phase or a plan: the closeout, the handoff and the log.
package closing

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/events/emit"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/rules/gate"
)

// Closed is the result of `close`.
type Closed struct {
	diag.Outcome
	PlanDir     string           `json:"planDir"`
	Result      CloseOutcome     `json:"result"`
	PhaseKey    string           `json:"phaseKey" empty:"null"`
	Closeout    string           `json:"closeout"`
	Handoff     *Handover        `json:"handoff"`
	Plan        *ClosedPlan      `json:"close"`
	NextActions emit.NextActions `json:"next_actions"`

	phase       *execlog.Phase // that was closed, or nil
	nextPhase   *execlog.Phase
	nextCommand string
}

// CloseOutcome is how far `close` took the plan.
type CloseOutcome string

// What `close` can come to.
const (
	PhaseAdvanced  CloseOutcome = "PHASE_ADVANCED"
	NextPhaseReady CloseOutcome = "NEXT_PHASE_READY" // no phase was left to close
	PlanClosed     CloseOutcome = "CLOSED"
	AlreadyClosed  CloseOutcome = "ALREADY_CLOSED"
)

// Print gives the text.
func (r *Closed) Print(text *diag.Text) {
	if r.phase != nil {
		text.Line("Phase %d is DONE; its section is in %s.", r.phase.Order(), r.Closeout)
	}
	if r.Handoff != nil {
		r.Handoff.print(text)
	}
	if r.Plan != nil {
		r.Plan.print(text)
	} else {
		text.Line("Phase %d is next: %s", r.nextPhase.Order(), r.nextCommand)
	}
	r.NextActions.Print(text)
}

// warnOnce adds a step's warnings, since the handoff and the plan's end can find the same thing.
func (r *Closed) warnOnce(warnings diag.List) {
	for _, warning := range warnings {
		if !r.Warnings.Has(warning) {
			r.Warnings.Add(warning)
		}
	}
}

// CloseRefusal is why `close` would refuse, or nil. It writes nothing.
func CloseRefusal(w *world.World, planDir string) error {
	s, err := load.Open(w, planDir)
	if err != nil {
		return err
	}
	if err := s.NeedApproved(); err != nil {
		return err
	}
	closing, err := checkout.GatherClosing(s)
	if err != nil {
		return err
	}
	return gate.Close(s.Ledger, closing).Err()
}

// Close closes the phase in review: its DONE, its section of the closeout, its
// handoff if stacked and, after the last phase, the plan. A repeat does what is left.
func Close(w *world.World, planDir string) (*Closed, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*Closed, error) {
		closing, err := checkout.GatherClosing(p.Plan)
		if err != nil {
			return nil, err
		}
		findings := gate.Close(p.Ledger, closing)
		if err := findings.Err(); err != nil {
			return nil, err
		}
		result := &Closed{PlanDir: p.Typed, Result: NextPhaseReady, Closeout: w.Show(p.Path(closeout.File))}
		wasClosed := p.Log.Status() == execlog.Done
		if wasClosed {
			result.Result = AlreadyClosed
		}
		if err := closePhase(p, closing.Phase, findings, result); err != nil {
			return nil, err
		}
		open := p.Log.Open()
		if open != nil && !wasClosed {
			result.nextPhase, result.nextCommand = open, p.Command("next", p.Arg())
		} else if err := closePlan(p, result); err != nil {
			return nil, err
		}
		result.NextActions = p.AskForDrain()
		return result, nil
	})
}

// closePhase takes a nil phase too, and then only catches the closeout up.
func closePhase(p *change.Locked, phase *execlog.Phase, warnings diag.List, result *Closed) error {
	finishes := phase != nil && phase.Status() != execlog.Done
	if finishes {
		phase.MarkDone()
	}
	// The text is made first, so that a closeout that cannot take it refuses with nothing written.
	text, err := draftCloseout(p)
	if err != nil {
		return err
	}
	if finishes {
		if err := p.SaveLog(); err != nil {
			return err
		}
	}
	if err := text.save(p.Folder); err != nil {
		return err
	}
	if phase == nil {
		return nil
	}
	result.Result, result.PhaseKey, result.phase = PhaseAdvanced, phase.Key(), phase
	if !p.Log.Stacked() {
		result.Warnings = warnings
		return nil
	}
	handedOff, err := handOff(p, phase)
	if err != nil {
		return err
	}
	result.Handoff = &handedOff.Handover
	result.warnOnce(handedOff.Warnings)
	return nil
}

func closePlan(p *change.Locked, result *Closed) error {
	if p.Log.Status() != execlog.Done {
		result.Result = PlanClosed
	}
	closed, err := closeLog(p)
	if err != nil {
		return err
	}
	result.Plan = &ClosedPlan{PlanEnd: closed.PlanEnd, Branch: closed.Branch}
	result.warnOnce(closed.Warnings)
	text, err := draftCloseout(p)
	if err != nil {
		return err
	}
	return text.save(p.Folder)
}
