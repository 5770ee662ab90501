package pipeline

import (
	"cmp"
	"fmt"
	"strings"
)

// PlanDir is where a scripted project keeps its plan.
const PlanDir = "docs/pocket/plans/2026-03-02-demo"

// What an attempt at a task comes to, other than good work.
const (
	Broken = "broken" // its test fails
	Flawed = "flawed" // its audit fails
)

// Task is a task of a plan, and how the team will fare with it.
type Task struct {
	Depends []int
	Manual  bool
	Name    string // the default is "Part <n>"
	Steps   string // of the packet; the default runs the task's test
	Files   string // declared; the default is the task's own file

	Attempts []string // before the good one
	NoChange bool     // it rightly changes nothing
	Blocked  bool     // until the user steps in
	Shared   bool     // it also writes a file that no task declares
	Untidy   bool     // each attempt is left uncommitted at first
	ByHand   bool     // the first attempt is committed in the main checkout
}

// File is the file that a task writes, a line for each attempt.
func File(id string) string { return "src/" + id + ".txt" }

// Plan is the text of a plan whose tasks are T1, T2 and so on.
func Plan(tasks []Task) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# EXECUTION PLAN — Demo\n\n**Date:** 2026-03-02\n**Spec:** docs/pocket/spec/2026-03-02-demo/demo.md\n"+
		"**Status:** approved\n**Total tasks:** %d\n\n## Pocket Packets\n", len(tasks))
	for i, task := range tasks {
		file := File(fmt.Sprint("T", i+1))
		test := "tail -n 1 " + file + " | grep -qv " + Broken
		if task.NoChange {
			test = "test ! -e " + file
		}
		fmt.Fprintf(&text, packetForm, i+1, cmp.Or(task.Name, fmt.Sprint("Part ", i+1)), task.annotation(),
			cmp.Or(task.Steps, "1. Run test — verify FAIL: `"+test+"`"), cmp.Or(task.Files, file))
	}
	return text.String()
}

func (t Task) annotation() string {
	annotation := "[prereq]"
	if len(t.Depends) > 0 {
		annotation = "[depends: T" + strings.ReplaceAll(strings.Trim(fmt.Sprint(t.Depends), "[]"), " ", ", T") + "]"
	}
	if t.Manual {
		annotation += " [manual]"
	}
	return annotation
}

const packetForm = `
### Task %d: %s %s

## OBJECTIVE
Write the part.

Steps:
%s

## REFERENCES LOADED
The spec.

## WHY THIS APPROACH
Complexity: lightweight

## SANDWICH CONTEXT
[CRITICAL: plain text only]
Files in scope: %s
[RESTATE: plain text only]

## DELIVERABLE
Given the file, When it is read, Then its last line is good.

## QUALITY BAR
Must-have: one line for each attempt.

## STOP CONDITIONS
Done when: the work is committed.
`
