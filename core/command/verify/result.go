package verify

import (
	"cmp"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/format/testoutput"
)

// Verified is the result of `verify`.
type Verified struct {
	diag.Outcome
	PlanDir  string        `json:"planDir"`
	TaskID   string        `json:"taskId,omitempty"`
	PhaseKey string        `json:"phaseKey,omitempty"`
	Commit   string        `json:"sha"`
	Dir      string        `json:"dir"`
	Status   string        `json:"status"`
	Passed   bool          `json:"passed"`
	Tests    []TestResult  `json:"commands"`
	Trial    *review.Trial `json:"trial,omitempty"`
	LeftOut  []LeftOut     `json:"leftOut"`
}

// TestResult is a command's stored result and, if it failed, the lines that say why.
type TestResult struct {
	review.CommandResult
	Output *string           `json:"output,omitempty"`
	Report testoutput.Report `json:"-"`
}

// TaskCommand is a command in a task's packet.
type TaskCommand struct {
	TaskID  string `json:"taskId"`
	Command string `json:"command"`
}

// LeftOut is a command that is not run.
type LeftOut struct {
	TaskCommand
	Reason plan.Reason `json:"reason"`
}

// Print gives the text.
func (r *Verified) Print(text *diag.Text) {
	for _, test := range r.Tests {
		test.print(text)
	}
	printLeftOut(text, r.LeftOut)
	printTrial(text, r.Trial)
	text.Line("%s at %s: %s", cmp.Or(r.TaskID, r.PhaseKey), git.Short(r.Commit), strings.ReplaceAll(r.Status, "-", " "))
}

func (r TestResult) print(text *diag.Text) {
	text.Indented("$ ", r.Command)
	switch {
	case r.Reused:
		text.Line("  %s", r.Summary)
	case r.Passed && r.Tests != nil && !r.Tests.AtLeast:
		text.Line("  passed: %s, %d skipped", diag.Count(r.Tests.Run, "test"), r.Tests.Skipped)
	case r.Passed:
		text.Line("  passed")
	default:
		text.Indented("  | ", *r.Output)
		text.Line("  FAILED: it %s", r.Summary)
	}
}

func leftOutOf(task *plan.Task) []LeftOut {
	var leftOut []LeftOut
	for _, test := range task.Tests() {
		if test.LeftOut != "" {
			leftOut = append(leftOut, LeftOut{TaskCommand{task.ID, test.Command}, test.LeftOut})
		}
	}
	return leftOut
}

func printLeftOut(text *diag.Text, leftOut []LeftOut) {
	for _, test := range leftOut {
		text.Line("left out, since %s: %s", test.Reason.Why(), test.Command)
	}
}
