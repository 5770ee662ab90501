package review

// A run stores the questions that it raised, and a review the answers, each beside its question.
// Answers pass from one round's record to the next, so nothing is asked twice.

import (
	"slices"
	"strings"
	"unicode"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/secret"
)

// QuestionKind is what a question is about.
type QuestionKind string

// Question is something suspect but often innocent, which the auditor must answer.
type Question struct {
	ID     string       `json:"id"`
	Kind   QuestionKind `json:"kind"`
	Text   string       `json:"text"` // a sentence, and below it any lines of evidence
	Answer string       `json:"answer,omitempty"`
}

// Headline is the question without its lines of evidence.
func (q Question) Headline() string {
	first, _, _ := strings.Cut(q.Text, "\n")
	return diag.Printable(first)
}

// Listed is the question as an item of a list. Its evidence is indented as code, so that it stays text.
func (q Question) Listed() string {
	lines := strings.Split(q.Text, "\n")
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	item := "- " + diag.Printable(q.ID) + " " + lines[0]
	if len(lines) > 1 {
		const indent = "\n      "
		item += "\n" + indent + strings.Join(lines[1:], indent)
	}
	return item
}

// IsAnswered is false for a blank, and for the dots of the form.
func (q Question) IsAnswered() bool { return strings.ContainsFunc(q.Answer, unicode.IsLetter) }

// Objects reports an answer that itself rejects the work.
func (q Question) Objects() bool { return objectingClause(q.Answer) != "" }

// AnswersForm is the key that a reviewer fills in.
func AnswersForm(questions []Question) string {
	var pairs []string
	for _, q := range questions {
		pairs = append(pairs, jsondoc.Compact(q.ID)+`: "…"`)
	}
	return `"answers": {` + strings.Join(pairs, ", ") + "}"
}

// Questions lists those that the run raised.
func (r Run) Questions() []Question { return questionsOf(r.Children("questions")) }

// Answers lists the questions that were answered, in this round or before.
func (r Record) Answers() []Question {
	answers := questionsOf(r.Children("answers"))
	// A file written by hand may have them as a reviewer gives them.
	if byID := r.Child("answers"); byID != nil {
		for _, member := range byID.Members {
			text, _ := member.Value.(string)
			answers = append(answers, newAnswer(member.Key, text))
		}
	}
	return slices.DeleteFunc(answers, func(q Question) bool { return !q.IsAnswered() })
}

func questionsOf(stored []*jsondoc.Object) (questions []Question) {
	for _, object := range stored {
		q := newAnswer(object.Text("id"), object.Text("answer"))
		q.Kind, q.Text = QuestionKind(object.Text("kind")), secret.Redact(object.Text("text"))
		questions = append(questions, q)
	}
	return questions
}

// newAnswer spells an id as we do: a capital, and then small letters and digits.
func newAnswer(id, text string) Question {
	id = strings.ToLower(strings.TrimSpace(id))
	if id != "" && id[0] < unicode.MaxASCII {
		id = strings.ToUpper(id[:1]) + id[1:]
	}
	return Question{ID: id, Answer: secret.Redact(strings.TrimSpace(text))}
}

// ByID indexes questions. Of two with one id, the later counts.
func ByID(questions []Question) map[string]Question {
	index := make(map[string]Question, len(questions))
	for _, q := range questions {
		index[q.ID] = q
	}
	return index
}

// ParseAnswers adds answers that are written "id=text".
func (j *Judgement) ParseAnswers(written []string) error {
	for _, pair := range written {
		id, text, found := strings.Cut(pair, "=")
		if !found {
			return diag.Fail(badInput, "%s is not an answer", diag.Quoted(secret.Redact(pair))).
				Remedy("write '<id>=<text>', with the id that the packet gives the question")
		}
		j.Answers = append(j.Answers, newAnswer(secret.Redact(id), text))
	}
	return nil
}

// Answering is the judgement with each answer beside the question that was asked. The user's pass answers them all.
func (j *Judgement) Answering(asked []Question) *Judgement {
	if j == nil {
		return nil
	}
	answered, given := *j, ByID(j.Answers)
	answered.answered = nil
	for _, q := range asked {
		q.Answer = given[q.ID].Answer
		if j.ByUser != "" {
			q.Answer = "Passed by the user: " + secret.Redact(j.ByUser)
		}
		if q.IsAnswered() {
			answered.answered = append(answered.answered, q)
		}
	}
	return &answered
}

// answersAfter is the "answers" of the record that replaces this one. A finding that is reported again is open again.
func (r Record) answersAfter(j *Judgement) (stored []*jsondoc.Object) {
	if j == nil {
		j = &Judgement{}
	}
	reported := map[string]bool{}
	for _, f := range Blocking(j.Findings) {
		reported[f.ID()] = true
	}
	for _, q := range append(r.Answers(), j.answered...) {
		if !reported[q.ID] {
			stored = append(stored, jsondoc.From(q))
		}
	}
	return stored
}

// Raised lists the blocking findings of the latest series of failed rounds, which a pass that follows must answer for.
func (r Record) Raised() (findings []Finding) {
	rounds := Rounds(r.Object)
	for i, object := range slices.Backward(rounds) {
		verdict, pass := &Verdict{Record{Object: object}}, &Pass{Record{Object: object}}
		passed := verdict.Passes() || pass.Passes()
		if passed && i < len(rounds)-1 {
			break
		}
		findings = append(findings, Blocking(append(verdict.Findings(), pass.Findings()...))...)
	}
	return findings
}
