package review

// Tally is what a test runner reported. A runner that we do not know has none.
type Tally struct {
	Runner  string `json:"runner"`
	Run     int    `json:"run"` // those that passed or failed
	Skipped int    `json:"skipped"`
	Failed  int    `json:"failed"`
	AtLeast bool   `json:"at_least,omitempty"` // it gave no count, as `go test` without -v
}

// TrialResult is what came of trying a task's tests without its change.
type TrialResult string

// The results of a trial.
const (
	Proved        TrialResult = "proved"         // they fail without the change
	PassesWithout TrialResult = "passes-without" // they do not need it
	NotTried      TrialResult = "not-tried"
)

// Trial is the try of a task's tests on the code from before it.
type Trial struct {
	Result  TrialResult `json:"result"`
	Command string      `json:"command,omitempty"` // the one that failed there
	Reason  string      `json:"reason,omitempty"`  // why it was not tried
}

// Trial is nil for a run that failed, and for one of an earlier release.
func (r Run) Trial() *Trial {
	stored := r.Child("trial")
	if stored == nil {
		return nil
	}
	return &Trial{TrialResult(stored.Text("result")), stored.Text("command"), stored.Text("reason")}
}
