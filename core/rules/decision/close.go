package decision

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
)

// ClosePhase is Close with what each of the phase's tasks has proved.
func ClosePhase(phase *execlog.Phase, planDir string, reviews *snapshot.Reviews) Decision {
	const longestLine = 600 // the closeout has them whole
	account := closeout.Account{Verdict: reviews.Verdict, Evidence: reviews.Evidence, Pass: reviews.Pass}
	decision := Close(phase.Key(), planDir)
	for _, line := range account.Proof(phase) {
		decision.Question += "\n• " + diag.Shorten(diag.Printable(line), longestLine)
	}
	return decision
}
