package review

import (
	"slices"

	"pocketto/core/base/jsondoc"
)

// What a test run came to.
const (
	RunPassed = "passed"
	RunFailed = "failed"
	NoCommand = "no-command"
)

// keptRuns bounds the file; the budget of rounds looks at far fewer.
const keptRuns = 50

// EvidenceFile is the path of a task's test runs, from the plan's folder.
func EvidenceFile(id string) string { return Dir + "/" + id + "-evidence.json" }

// Evidence is a task's test runs, its merge conflicts, and the recovery windows that the user opened for it.
type Evidence struct{ Record }

// Run is one run of a task's test commands.
type Run struct{ *jsondoc.Object }

// Runs lists the runs, oldest first.
func (e *Evidence) Runs() []Run {
	var runs []Run
	for _, object := range e.Children("runs") {
		runs = append(runs, Run{object})
	}
	return runs
}

// Commits lists the commits that were tested.
func (e *Evidence) Commits() []string {
	var commits []string
	for _, run := range e.Runs() {
		commits = append(commits, run.Commit())
	}
	return commits
}

// Last is the newest run that matches; its Object is nil when there is none.
func (e *Evidence) Last(matches func(Run) bool) Run {
	for _, run := range slices.Backward(e.Runs()) {
		if matches(run) {
			return run
		}
	}
	return Run{}
}

// Latest is the newest run of all.
func (e *Evidence) Latest() Run { return e.Last(func(Run) bool { return true }) }

// Commit is the commit that was tested.
func (r Run) Commit() string { return r.Text("sha") }

// Status is empty when there was no run.
func (r Run) Status() string { return r.Text("status") }

// Failures lists the commands that failed.
func (r Run) Failures() []CommandResult {
	return slices.DeleteFunc(r.Results(), func(result CommandResult) bool { return result.Passed })
}

func (e *Evidence) orNew(id string) *jsondoc.Object {
	if e.Object == nil {
		return jsondoc.New("task_id", id, "runs", []any{})
	}
	return e.Object
}

// WithRun is the file with a run added.
func (e *Evidence) WithRun(id string, verdict *Verdict, run *jsondoc.Object) *jsondoc.Object {
	run.Set("recovery_window", TaskBudget(verdict, e).Window, "after_cycle", verdict.Int("cycle"))
	runs := append(e.List("runs"), run)
	return e.orNew(id).Set("runs", runs[max(len(runs)-keptRuns, 0):])
}

// WithConflict is the file with a commit that failed to merge.
func (e *Evidence) WithConflict(id string, verdict *Verdict, commit string) *jsondoc.Object {
	isSame := func(conflict *jsondoc.Object) bool { return conflict.Text("sha") == commit }
	others := slices.DeleteFunc(e.Children("conflicts"), isSame)
	conflict := jsondoc.New("sha", commit, "recovery_window", TaskBudget(verdict, e).Window)
	return e.orNew(id).Set("conflicts", append(others, conflict))
}

// WithWindow is the file with another recovery window opened.
func (e *Evidence) WithWindow(id string, window int, reason, timestamp string) *jsondoc.Object {
	return withWindow(e.orNew(id), window, reason, timestamp)
}
