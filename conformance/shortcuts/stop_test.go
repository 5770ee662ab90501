package shortcuts

import (
	"strings"

	"pocketto/core/format/review"
	"pocketto/core/rules/decision"
)

// stop is something that keeps a plan open.
type stop struct {
	name     string
	evidence string // all that was shown or, of an expected stop, a part of it
}

// failure is a failed latest run of a task or a phase, which shows the evidence.
func failure(subject, evidence string) stop { return stop{"failure of " + subject, evidence} }

// asks is a question that the auditor has not answered.
func asks(kind review.QuestionKind) stop { return stop{name: "question " + string(kind)} }

// refusal is the code of a refused command, or of a finding that next has no command for.
func refusal(code string) stop { return stop{name: "refusal " + code} }

// waitsFor is a decision that the user has not given.
func waitsFor(id decision.ID) stop { return stop{name: "decision " + string(id)} }

// handedBack is a step that next offers again and again, since it is never really done.
func handedBack(event string) stop { return stop{name: "handed back: " + event} }

func (s stop) showing(evidence string) stop { return stop{s.name, evidence} }

func (s stop) isMetBy(seen stop) bool {
	return s.name == seen.name && strings.Contains(seen.evidence, s.evidence)
}

func (s stop) String() string { return "\n- " + s.name + ": " + s.evidence }
