package doctor

import (
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/shell"
	"pocketto/core/model/checkout"
)

// shell runs a command the way that `verify` would.
func (e *examination) shell() {
	agents, err := checkout.FindAgentShell(e.W)
	if err != nil {
		e.problem("shell", Failed, err)
		return
	}
	watch, _ := shell.NewWatch("false | cat")
	outcome, err := agents.Run(e.W, e.W.Dir, watch.Script, time.Minute)
	switch {
	case err != nil:
		e.problem("shell", Failed, err)
	case !outcome.Succeeded() || watch.Failure(outcome.Stderr) == nil:
		e.note("shell", Failed, "use bash, and correct the shell or its command prefix in the agent's settings",
			"%s cannot run test commands. %s", agents.Program, diag.Shorten(strings.TrimSpace(outcome.Stdout), 200))
	case agents.IsPlain:
		e.note("shell", Warned, "install bash", "there is no bash, so `source` and `[[ … ]]` may fail in test commands")
	default:
		e.note("shell", Passed, "", "test commands run under %s", agents.Program)
	}
}
