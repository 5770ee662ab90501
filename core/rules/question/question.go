// Package question finds what is suspect about a task's work but often innocent.
// None of it can be a refusal, so each goes to the auditor with its evidence.
package question

import (
	"pocketto/core/format/review"
)

// What a question is about.
const (
	OpenFinding review.QuestionKind = "open-finding"
)

// OfFindings asks whether each finding is fixed. The question has the finding's id.
func OfFindings(findings []review.Finding) (questions []review.Question) {
	for _, f := range findings {
		text := "An earlier review found this. Where is it fixed, or why was it wrong? " + f.Summary()
		questions = append(questions, review.Question{ID: f.ID(), Kind: OpenFinding, Text: text})
	}
	return questions
}

// Open keeps, once each, the questions that have no answer.
func Open(raised, answers []review.Question) (open []review.Question) {
	settled := map[string]bool{}
	for _, answer := range answers {
		settled[answer.ID] = answer.IsAnswered()
	}
	for _, q := range raised {
		if !settled[q.ID] {
			open = append(open, q)
		}
		settled[q.ID] = true
	}
	return open
}
