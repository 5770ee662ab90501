package review

import (
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
)

// NewRun is a run of a task's test commands that is about to be stored.
type NewRun struct {
	Commit    string          `json:"sha"`
	Timestamp string          `json:"timestamp"`
	Status    string          `json:"status"`
	Results   []CommandResult `json:"commands"`
	NoChanges bool            `json:"no_changes,omitempty"` // the task had not begun, so a failure costs no round
	ByLearner bool            `json:"learner,omitempty"`    // see LearnerKey
	Trial     *Trial          `json:"trial,omitempty"`
	Questions []Question      `json:"questions,omitempty"`
}

// CommandResult is what one command of a run came to. Its output may hold secrets, and is never stored.
type CommandResult struct {
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
	Outcome string `json:"outcome"` // how its process ended, or why none was started
	Exit    *int   `json:"exit"`
	Summary string `json:"summary"` // follows "this command" in a sentence
	Tests   *Tally `json:"tests,omitempty"`
	Reused  bool   `json:"reused,omitempty"` // it passed earlier on the same code, and was not run again
}

// Results lists the run's commands.
func (r Run) Results() []CommandResult {
	var results []CommandResult
	for _, stored := range r.Children("commands") {
		result := CommandResult{
			Command: stored.Text("command"),
			Passed:  stored.Bool("passed"),
			Outcome: stored.Text("outcome"),
			Summary: stored.Text("summary"),
			Reused:  stored.Bool("reused"),
		}
		if tally := stored.Child("tests"); tally != nil {
			result.Tests = &Tally{}
			tally.Into(result.Tests)
		}
		if exit, exited := stored.Integer("exit"); exited {
			result.Exit = &exit
		}
		results = append(results, result)
	}
	return results
}

// Checks is the run as entries of "verification" in a phase's notes.
func (r Run) Checks(taskID string) []*jsondoc.Object {
	var checks []*jsondoc.Object
	for _, result := range r.Results() {
		outcome := "FAIL"
		if result.Passed {
			outcome = "PASS"
		}
		check, evidence := taskID+": "+result.Command, "at "+git.Short(r.Commit())
		checks = append(checks, jsondoc.New("check", check, "result", outcome, "evidence", evidence))
	}
	return checks
}
