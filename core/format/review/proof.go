package review

import "pocketto/core/base/jsondoc"

// Tally is what a test runner reported. A runner that we do not know has none.
type Tally struct {
	Runner  string `json:"runner"`
	Run     int    `json:"run"` // those that passed or failed
	Skipped int    `json:"skipped"`
	Failed  int    `json:"failed"`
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

// QuestionKind is what a question is about.
type QuestionKind string

// Question is something suspect but often innocent, which the auditor must answer.
type Question struct {
	ID     string       `json:"id"`
	Kind   QuestionKind `json:"kind"`
	Text   string       `json:"text"`
	Answer string       `json:"answer,omitempty"`
}

// Questions lists those that the run raised.
func (r Run) Questions() []Question { return questionsOf(r.Children("questions")) }

// Answers lists the questions that the auditor answered.
func (v *Verdict) Answers() []Question { return questionsOf(v.Children("answers")) }

func questionsOf(stored []*jsondoc.Object) (questions []Question) {
	for _, q := range stored {
		questions = append(questions, Question{q.Text("id"), QuestionKind(q.Text("kind")), q.Text("text"), q.Text("answer")})
	}
	return questions
}
