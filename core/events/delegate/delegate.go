// Package delegate is how Core asks the Enterprise module for a command or a
// delivery, and how the answer comes back. Core parses the command line, asks
// for the user's decisions and prints, so that both modules do those alike.
package delegate

import (
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
)

// Protocol is the first argument of every request. A module that speaks
// another exits with Incompatible.
const (
	Protocol     = "delegate-1"
	Incompatible = 3
)

// Unavailable is the code for a module that is absent or does not fit.
const Unavailable = "ENTERPRISE_COMMAND_UNAVAILABLE"

// commandTimeout outlasts a slow push.
const commandTimeout = 10 * time.Minute

// Run makes one request.
func Run(w *world.World, dir string, timeout time.Duration, args ...string) (world.Outcome, error) {
	outcome, err := w.Delegate(dir, timeout, append([]string{Protocol}, args...)...)
	why := "is from another release"
	switch {
	case world.Is(err, world.Aborted), err == nil && outcome.Status != Incompatible:
		return outcome, err
	case world.Is(err, world.NotFound):
		why = "is not part of this installation"
	case err != nil:
		why = "cannot run: " + err.Error()
	}
	return outcome, diag.Fail(Unavailable, "the Enterprise module %s", why).
		Remedy("install Core and Enterprise from one release; Core's commands work without it")
}

// Command runs a command whose arguments are checked. Input holds them under
// "args", and each flag under its name.
func Command(w *world.World, name string, input *jsondoc.Object) (*Relayed, error) {
	outcome, err := Run(w, w.Dir, commandTimeout, name, jsondoc.Compact(input))
	if err != nil {
		return nil, err
	}
	result, understood := readAnswer(outcome.Stdout)
	if !understood || !outcome.Succeeded() {
		what := strings.TrimSuffix(outcome.Describe()+": "+outcome.Stderr, ": ")
		return nil, diag.Fail("ENTERPRISE_FAILED", "the Enterprise module %s", what).
			Remedy("repeat the command; it never does a thing twice")
	}
	return result, result.Warnings.Err()
}
