package hook

import "pocketto/core/base/diag"

// Result is what Claude Code reads. It is never put in an envelope.
type Result struct {
	diag.Outcome
	Output string // a line of JSON, or nothing
}

// Print gives the output.
func (r *Result) Print(text *diag.Text) { text.Indented("", r.Output) }
