// Package usershell runs the commands that a plan or a project names: tests, and a worktree's set-up.
package usershell

import (
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/model/checkout"
)

// Runner runs commands in the shell that the user's agents have.
type Runner struct {
	Timeout time.Duration // for each command
	Live    bool          // show each as it starts
	Keep    int           // see checkout.AgentShell
}

// Run runs script, which is the command as it is written, or that with our own lines around it.
func (r Runner) Run(w *world.World, dir, command, script string) (world.Outcome, error) {
	shell, err := checkout.FindAgentShell(w)
	if err != nil {
		return world.Outcome{}, err
	}
	if r.Live {
		w.Progress("running: " + diag.Printable(command) + "\n")
	}
	shell.Keep = r.Keep
	return shell.Run(w, dir, script, r.Timeout)
}
