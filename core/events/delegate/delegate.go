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
	return outcome, diag.Fail(Unavailable, "the Enterprise module %s", why).Remedy("install Core and Enterprise from one release; Core's commands work without it")
}

// Command runs a command whose arguments are checked. Input holds them under
// "args", and each flag under its name.
func Command(w *world.World, name string, input *jsondoc.Object) (*diag.Report, error) {
	outcome, err := Run(w, w.Dir, commandTimeout, name, jsondoc.Compact(input))
	if err != nil {
		return nil, err
	}
	value, _ := jsondoc.Parse(outcome.Stdout)
	answer, ok := value.(*jsondoc.Object)
	if !ok || !outcome.Succeeded() {
		return nil, diag.Fail("ENTERPRISE_FAILED", "the Enterprise module %s", strings.TrimSuffix(outcome.Describe()+": "+outcome.Stderr, ": ")).Remedy("repeat the command; it never does a thing twice")
	}
	report := &diag.Report{Data: answer.Child("data")}
	report.Text.Indented("", answer.Text("text"))
	for _, f := range answer.Children("findings") {
		report.Warnings.Add(&diag.Finding{
			Code: f.Text("code"), Rule: f.Text("rule"), Warning: f.Bool("warning"), Message: f.Text("message"), Fix: f.Text("fix"), Details: f.Child("details"),
			Place: diag.Place{File: f.Text("file"), Line: f.Int("line"), Column: f.Int("column"), Source: f.Text("source")},
		})
	}
	return report, report.Warnings.Err()
}

// Answer is what the module prints for Command to read.
func Answer(report *diag.Report, err error) string {
	if err != nil {
		report = &diag.Report{Warnings: diag.Explain(err)}
	}
	answer := jsondoc.New("data", report.Data, "text", report.Text.String())
	for _, f := range report.Warnings {
		answer.Append("findings", jsondoc.New(
			"code", f.Code, "rule", f.Rule, "warning", f.Warning, "message", f.Message, "fix", f.Fix, "details", f.Details,
			"file", f.File, "line", f.Line, "column", f.Column, "source", f.Source,
		))
	}
	return jsondoc.Compact(answer)
}
