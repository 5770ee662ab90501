// Package question finds what is suspect about a task's work but often innocent.
// None of it can be a refusal, so each goes to the auditor with its evidence.
package question

import (
	"slices"

	"pocketto/core/format/pathrole"
	"pocketto/core/format/review"
	"pocketto/core/format/testoutput"
)

// What a question is about.
const (
	PassesWithout  review.QuestionKind = "passes-without-change"
	AssertsNothing review.QuestionKind = "asserts-nothing"
	Skipped        review.QuestionKind = "test-skipped"
	Unreported     review.QuestionKind = "test-unreported"
	TestRemoved    review.QuestionKind = "test-removed"
	TestChanged    review.QuestionKind = "test-changed"
	RunnerChanged  review.QuestionKind = "runner-changed"
	FileMissing    review.QuestionKind = "file-missing"
	IgnoredFile    review.QuestionKind = "ignored-file"
	WorkUndone     review.QuestionKind = "work-undone"
	NoCommand      review.QuestionKind = "no-test-command"
	Flaky          review.QuestionKind = "flaky"
	Unread         review.QuestionKind = "unread"
	OpenFinding    review.QuestionKind = "open-finding"
)

// Work is what is known of a task whose tests did not fail.
type Work struct {
	Files    []File
	Commands []Command
	Trial    *review.Trial
	Missing  []string  // declared as created, and not there
	Ignored  []string  // made during the task, and in no commit
	Earlier  []Earlier // what finished tasks did to the same files
	IsManual bool
}

// File is one that the task changed.
type File struct {
	Path          string
	Role          pathrole.Role
	Before, After Version
}

// Version is a file's content on one side of a change.
type Version struct {
	ID     string // empty when the file is not there
	Text   string
	IsRead bool // false for one that is too large, or that needs no reading
}

func (f File) isRead() bool {
	return (f.Before.ID == "" || f.Before.IsRead) && (f.After.ID == "" || f.After.IsRead)
}

// Command is a test command that passed.
type Command struct {
	Text       string
	Report     testoutput.Report
	AlsoFailed bool // earlier, on the same code
}

// Of lists the questions that some work raises.
func Of(work Work) []review.Question {
	return bounded(slices.Concat(ofRun(work), ofTests(work), ofRunners(work), ofFiles(work), ofEarlier(work)))
}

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
