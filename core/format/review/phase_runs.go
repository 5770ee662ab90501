package review

import (
	"slices"

	"pocketto/core/base/jsondoc"
)

// A phase's evidence has the shape of a task's, under the phase's key. It also holds the commands that were retired.

// Demand is what a phase's run had to answer for.
type Demand struct {
	Commands string   // a digest of them
	Failures []string // the failed runs of finished tasks that stood then
}

// Retirement is the user's decision that later work has made a test command obsolete.
type Retirement struct {
	Command   string   `json:"command"`
	Reason    string   `json:"reason"`
	Tasks     []string `json:"tasks"` // those finished by then; a later task that has the command brings it back
	Timestamp string   `json:"timestamp"`
}

// Retirements lists them, oldest first.
func (e *Evidence) Retirements() (retirements []Retirement) {
	for _, r := range e.Children("retired") {
		retirements = append(retirements,
			Retirement{r.Text("command"), r.Text("reason"), r.Texts("tasks"), r.Text("timestamp")})
	}
	return retirements
}

// WithRetirement is the file with a command retired.
func (e *Evidence) WithRetirement(id string, retirement Retirement) *jsondoc.Object {
	file := e.orNew(id)
	file.Append("retired", jsondoc.From(retirement))
	return file
}

// WithPhaseRun is the file with a run added.
func (e *Evidence) WithPhaseRun(key string, run NewRun, demand Demand) *jsondoc.Object {
	stored := jsondoc.From(run).Set("commands_digest", demand.Commands)
	if demand.Failures != nil {
		stored.Set("after_failures", demand.Failures)
	}
	return e.WithRun(key, &Verdict{}, stored)
}

// Meets reports whether a phase's run answers a demand. One with no digest is taken at its word.
func (r Run) Meets(demand Demand) bool {
	sameCommands := !r.Has("commands_digest") || r.Text("commands_digest") == demand.Commands
	return sameCommands && r.Follows(demand.Failures)
}

// Follows reports whether a phase's run came after all these failures.
func (r Run) Follows(failures []string) bool {
	isLater := func(failure string) bool { return !slices.Contains(r.Texts("after_failures"), failure) }
	return !slices.ContainsFunc(failures, isLater)
}

// Green reports a run in which nothing failed, be it for want of a command.
func (r Run) Green() bool { return r.Status() == RunPassed || r.Status() == NoCommand }

// PhaseBudget counts the commits that have failed a phase's run since it last passed.
func (e *Evidence) PhaseBudget() Budget {
	b := budget(Record{}, false, e.Children("windows"))
	failed := map[string]bool{}
	for _, run := range slices.Backward(e.Runs()) {
		if run.Green() || run.Int("recovery_window") != b.Window {
			break
		}
		if !run.Bool(LearnerKey) {
			failed[run.Commit()] = true
		}
	}
	b.Failures = len(failed)
	return b
}
