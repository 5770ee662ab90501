package world

import (
	"strconv"
	"time"
)

// Delegate runs a request on the Enterprise module. The error is NotFound
// where the host has none.
func (w *World) Delegate(dir string, timeout time.Duration, args ...string) (Outcome, error) {
	results, err := w.call(append([]string{"delegate", dir, strconv.Itoa(int(timeout.Milliseconds()))}, args...)...)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{results[0], number(results[1]), results[2], results[3]}, nil
}
