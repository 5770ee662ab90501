package next

import (
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// testPhase offers the phase's run or, if the code as it is has failed that, its fix.
func (p *planner) testPhase(phase *execlog.Phase) error {
	if gate.PhaseFails(p.Snapshot, phase) {
		p.mendPhase(phase, p.PhaseEvidence(phase).Latest())
		return nil
	}
	dirt, err := p.dirt(nil)
	if err != nil {
		return err
	}
	p.offer(step.Step{
		Kind:    step.Verify,
		Subject: phase.Key(),
		Summary: "Run the tests of all finished work together",
		Args:    append(gate.PhaseVerifyCommand(p.Ledger, phase), "--reuse"),
	}, gate.PhaseVerify(p.Snapshot, phase, dirt))
	return nil
}

func (p *planner) mendPhase(phase *execlog.Phase, run review.Run) {
	key := phase.Key()
	otherwise := []step.Alternative{{
		Kind: step.IfRetest, When: "the failure was not the code's", Args: gate.PhaseVerifyCommand(p.Ledger, phase),
	}}
	for _, failure := range run.Failures() {
		otherwise = append(otherwise, step.Alternative{
			Kind: step.IfObsolete,
			When: "the user agrees that later work has made the command obsolete",
			Args: gate.RetireCommand(p.Ledger, phase, failure.Command),
		})
	}
	if p.PhaseEvidence(phase).PhaseBudget().Exhausted() {
		p.offer(p.checkpoint(key, nil, run, otherwise...), nil)
		return
	}
	p.fixPhase(phase, "the failing tests of "+key, otherwise...)
}

func (p *planner) fixPhase(phase *execlog.Phase, what string, otherwise ...step.Alternative) {
	offered := p.assign(phase.Key(), handOver(step.Fix, what))
	offered.Args = append(offered.Args, "--role", string(step.Implementer))
	offered.Otherwise = otherwise
	p.offer(offered, gate.PhaseFix(p.Snapshot, phase))
}
