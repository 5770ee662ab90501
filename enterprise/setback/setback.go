// Package setback says what a failure means for the event being delivered. By
// default it costs one of the event's attempts.
package setback

import (
	"time"

	"pocketto/core/base/diag"
)

// For marks a failure that passes by itself, and costs no attempt.
func For(wait time.Duration, f *diag.Finding) *diag.Finding {
	f.Details.WaitMS = int(max(wait.Milliseconds(), 1))
	return f
}

// Waiting marks a failure that a person can remove at any moment. It costs no attempt.
func Waiting(f *diag.Finding) *diag.Finding { return For(0, f) }

// Final marks a failure that repeating cannot cure.
func Final(f *diag.Finding) *diag.Finding {
	f.Details.Final = true
	return f
}

// Of reads the marks: the wait in milliseconds, or 0, and whether it is final.
func Of(f *diag.Finding) (waitMS int, final bool) {
	return f.Details.WaitMS, f.Details.Final
}
