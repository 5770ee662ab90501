package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
)

// RetireCommand is the user's decision that a test command is obsolete.
func RetireCommand(s *snapshot.Ledger, phase *execlog.Phase, command string) []string {
	return append(PhaseVerifyCommand(s, phase), "--retire", command, "--reason", "<reason>")
}

// Retire judges retiring a command. Only one that the phase's latest run shows failing can be.
func Retire(s *snapshot.Snapshot, phase *execlog.Phase, command string) *diag.Finding {
	evidence := s.PhaseEvidence(phase)
	if refusal := listOf(phaseOpen(s, phase), evidence.Problem).Lead(); refusal != nil {
		return refusal
	}
	isIt := func(failure review.CommandResult) bool { return failure.Command == command }
	if slices.ContainsFunc(evidence.Latest().Failures(), isIt) {
		return nil
	}
	return diag.Fail("COMMAND_NOT_FAILING", "%s did not fail in the latest test run of %s",
		diag.Quoted(command), phase.Key()).
		In(evidence.Path).Remedy("give a failing command as this prints it: %s",
		s.Command(PhaseVerifyCommand(s.Ledger, phase)...))
}
