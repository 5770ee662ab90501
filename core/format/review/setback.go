package review

import "slices"

// HoldsSetback reports a verdict or a pass that does not pass, or evidence of anything that costs a round.
func (r Record) HoldsSetback() bool {
	evidence := &Evidence{r}
	switch {
	case r.Has("overall"):
		return (&Verdict{r}).Overall() != Passed
	case r.Has("runs"):
		failed := func(run Run) bool { return run.Status() == RunFailed }
		return slices.ContainsFunc(evidence.Runs(), failed) || r.Has("conflicts") || r.Has("windows")
	}
	return r.Has("status") && !(&Pass{r}).Passes()
}

// Examined is the newest commit that a verdict, a pass or a test run is of, or empty.
func (r Record) Examined() string {
	if r.Has("runs") {
		return (&Evidence{r}).Latest().Commit()
	}
	return r.Commit()
}
