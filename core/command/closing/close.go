// Package closing ends a phase or a plan: the closeout, the handoff and the log.
package closing

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/read"
	"pocketto/core/rules/gate"
)

// CloseRefusal is why `close` would refuse, or nil. It writes nothing.
func CloseRefusal(w *world.World, planDir string) error {
	s, err := load.Open(w, planDir)
	if err != nil {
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
func Close(w *world.World, planDir string) (*diag.Report, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*diag.Report, error) {
		closing, err := checkout.GatherClosing(p.Plan)
		if err != nil {
			return nil, err
		}
		findings := gate.Close(p.Ledger, closing)
		if err := findings.Err(); err != nil {
			return nil, err
		}
		report := &diag.Report{Data: jsondoc.New(
			"planDir", p.Typed, "result", "NEXT_PHASE_READY", "phaseKey", nil, "closeout", p.W.Show(p.Path(closeout.File)), "handoff", nil, "close", nil,
		)}
		if p.Log.Status() == execlog.Done {
			report.Data.Set("result", "ALREADY_CLOSED")
		}
		if err := closePhase(p, closing.Phase, findings, report); err != nil {
			return nil, err
		}
		if open := p.Log.Open(); open != nil && p.Log.Status() != execlog.Done {
			report.Text.Line("Phase %d is next: %s", open.Order(), p.Command("next", p.Arg()))
		} else if err := closePlan(p, report); err != nil {
			return nil, err
		}
		report.Data.Set("next_actions", p.NextActions(&report.Text))
		return report, nil
	})
}

func closePhase(p *change.Locked, phase *execlog.Phase, warnings diag.List, report *diag.Report) error {
	changed := phase != nil && phase.Status() != execlog.Done
	if changed {
		phase.Set("status", execlog.Done)
	}
	// The text is made first, so that a closeout that cannot take it refuses with nothing written.
	before, after, err := sections(p)
	if err != nil {
		return err
	}
	if changed {
		if err := p.SaveLog(); err != nil {
			return err
		}
	}
	if after != before {
		if err := p.Folder.Write(closeout.File, after.Raw()); err != nil {
			return err
		}
	}
	if phase == nil {
		return nil
	}
	report.Data.Set("result", "PHASE_ADVANCED", "phaseKey", phase.Key())
	report.Text.Line("Phase %d is DONE; its section is in %s.", phase.Order(), p.W.Show(p.Path(closeout.File)))
	if !p.Log.Stacked() {
		report.Warnings = warnings
		return nil
	}
	handoff, err := handOff(p, phase)
	if err == nil {
		absorb(report, "handoff", handoff)
	}
	return err
}

func absorb(report *diag.Report, key string, part *diag.Report) {
	report.Data.Set(key, part.Data.Delete("warnings").Delete("next_actions"))
	// Only the whole ends by asking for a drain.
	before, _, _ := strings.Cut(part.Text.String(), change.DeliverPrompt)
	report.Text.Indented("", before)
	for _, warning := range part.Warnings {
		if !report.Warnings.Has(warning) {
			report.Warnings.Add(warning)
		}
	}
}

func closePlan(p *change.Locked, report *diag.Report) error {
	if p.Log.Status() != execlog.Done {
		report.Data.Set("result", "CLOSED")
	}
	closed, err := closeLog(p)
	if err != nil {
		return err
	}
	absorb(report, "close", closed)
	before, after, err := sections(p)
	if err != nil || after == before {
		return err
	}
	return p.Folder.Write(closeout.File, after.Raw())
}

// sections is the closeout as it is, and with every section that is due.
func sections(p *change.Locked) (before, after *closeout.Closeout, err error) {
	if before, err = read.Closeout(p.W, p.Dir); err != nil {
		return nil, nil, err
	}
	reviews, err := p.ReadReviews()
	if err != nil {
		return nil, nil, err
	}
	account := closeout.Account{Feature: p.Feature(), PlanDir: p.Stored(p.Dir), Log: p.Log}
	account.Verdict, account.Evidence, account.Pass = reviews.Verdict, reviews.Evidence, reviews.Pass
	if _, account.Now, err = store.Clock(p.W); err != nil {
		return nil, nil, err
	}
	after = before
	for _, phase := range p.Log.Phases {
		if phase.Status() == execlog.Done && !before.Has(phase.Key()) {
			notes, err := read.Notes(p.W, p.Dir, phase.Key())
			if err != nil {
				return nil, nil, err
			}
			if after, err = after.WithPhase(account, phase, notes.Object); err != nil {
				return nil, nil, err
			}
		}
	}
	if p.Log.Status() == execlog.Done && !before.Has(closeout.PlanKey) {
		after, err = after.WithPlan(account)
	}
	return before, after, err
}
