package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
)

// Close judges `close`, by every gate that it will pass on its way.
func Close(ledger *snapshot.Ledger, closing snapshot.Closing) diag.List {
	s, phase := closing.Snapshot, closing.Phase
	switch {
	case phase == nil:
		return nil
	case closing.Hollow():
		return PlanClose(ledger, nil)
	}
	findings := PhaseStatus(s, phase, execlog.Done)
	if findings.Err() != nil || !ledger.Log.Stacked() || HandedOver(s, phase, closing.Handoff) {
		return findings
	}
	return Handoff(s, phase, closing.Handoff, true)
}

// HandedOver recognises a handoff that ran to its end, and after which work moved on.
func HandedOver(s *snapshot.Snapshot, phase *execlog.Phase, handoff *snapshot.Handoff) bool {
	checkedOut := func(later *execlog.Phase) bool { return later.Branch() != "" && later.Branch() == s.History.Branch }
	onLaterBranch := slices.ContainsFunc(s.Log.Phases[phase.Position+1:], checkedOut)
	movedOn := s.Log.Status() == execlog.Done || handoff.NextAhead || onLaterBranch
	return movedOn && handoff.Copy != "" && phase.Status() == execlog.Done
}
