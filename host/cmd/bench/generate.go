//go:build unix

package main

import (
	"fmt"
	"strings"
)

// shape is the size of a generated plan. With no bytes, its tasks are as short as they can be.
type shape struct{ tasks, bytes int }

// A plan repeats a group of three tasks: one alone, and then two in parallel.
const groupSize = 3

func dependencies(task int) string {
	switch place := (task - 1) % groupSize; {
	case task == 1:
		return "[prereq]"
	case place == 0:
		return fmt.Sprintf("[depends: T%d, T%d]", task-2, task-1)
	default:
		return fmt.Sprintf("[depends: T%d]", task-place)
	}
}

func specFile(name string) string { return "docs/pocket/spec/" + name + "/stages.md" }

func planFolder(name string) string { return "docs/pocket/plans/" + name }

func planFile(name string) string { return planFolder(name) + "/execution-plan.md" }

const specText = `# Stages

**Status:** approved

## Summary

A pipeline passes records through numbered stages.

## Acceptance Criteria

Rule: Stages
✓ Given a record, When it passes a stage, Then it carries the stage's number
`

func (s shape) plan(name string) string {
	var fileMap, order, summary, packets strings.Builder
	for task := 1; task <= s.tasks; task++ {
		fmt.Fprintf(&fileMap, "Create: lib/stage%[1]d.sh (created by: T%[1]d)\nTest: test/stage%[1]d.sh (created by: T%[1]d)\n", task)
		fmt.Fprintf(&summary, "| T%[1]d | Add stage %[1]d |\n", task)
		fmt.Fprintf(&order, [groupSize]string{" → T%d", " → T%d", ", T%d (parallel)"}[(task-1)%groupSize], task)
	}
	head := fmt.Sprintf(headText, specFile(name), s.tasks, strings.TrimPrefix(order.String(), " → "), &fileMap)
	for task := 1; task <= s.tasks; task++ {
		room := (s.bytes-len(head)-summary.Len())*task/s.tasks - packets.Len() - len(packetText)
		var detail strings.Builder
		for step := 1; detail.Len()+len(detailText)/2 < room; step++ {
			fmt.Fprintf(&detail, detailText, task, step)
		}
		fmt.Fprintf(&packets, packetText, task, dependencies(task), &detail)
	}
	return head + packets.String() + "\n## Plan Summary\n\n| Task | Name |\n|---|---|\n" + summary.String()
}

const headText = `# EXECUTION PLAN — Stages

**Date:** 2026-03-02
**Spec:** %s
**Status:** draft
**Total tasks:** %d

## Execution Overview

### Recommended Order

%s

### File Structure Map

Rule: Stages
%s
## Pocket Packets
`

var packetText = backticks(`
---

### Task %[1]d: Add stage %[1]d %[2]s

## OBJECTIVE
Make 'lib/stage%[1]d.sh' mark each record with its number.

Steps:
1. Write failing test for: stage %[1]d marks a record
   Test file: 'test/stage%[1]d.sh'
   Level: unit
   Test intent: the record ends in %[1]d
   Exercise through: 'sh lib/stage%[1]d.sh'
   Test doubles: none
   Expected RED: the script does not exist
2. Run test — verify FAIL: 'sh test/stage%[1]d.sh'
3. Implement it.
4. Run test — verify PASS: 'sh test/stage%[1]d.sh'
5. Commit.
%[3]s
## REFERENCES LOADED
The rule "Stages" of the spec.

## WHY THIS APPROACH
Complexity: lightweight
Justification: a filter can be tested with one pipe.

## SANDWICH CONTEXT
[CRITICAL: use only POSIX sh]
Files in scope: lib/stage%[1]d.sh, test/stage%[1]d.sh
[RESTATE: POSIX sh only]

## DELIVERABLE
Given a record, When stage %[1]d runs, Then the record carries that number.

## QUALITY BAR
Must-have: empty input gives empty output.
Must-not-have: temporary files.

## STOP CONDITIONS
Done when: the test passes and the work is committed.
Escalate when: a tool outside POSIX seems necessary.
`)

// detailText fills a task with what long plans hold: prose, lists and code.
var detailText = backticks(`
**Case %[2]d.** A record with %[2]d fields reaches stage %[1]d — keep their order, and report a short one.

- Read it with 'read -r', so that a backslash survives
- Compare the count with 'expected_%[2]d'
  - fewer fields: write to standard error and go on

'''sh
# case %[2]d
while read -r record; do
  set -- $record
  [ "$#" -ge %[2]d ] || echo "short: $record" >&2
  echo "$record %[1]d"
done
'''
`)

// backticks lets a raw string hold Markdown's code marks.
func backticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

// history is a git fast-import stream of commits that each change one of 200 files.
func history(commits int) string {
	var stream strings.Builder
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Benchmark <benchmark@example.invalid> %d +0000\n", 1_700_000_000+60*i)
		fmt.Fprintf(&stream, "data <<END\nChange %[1]d\nEND\n"+
			"M 644 inline src/part%[2]d/file%[3]d.txt\ndata <<END\nversion %[1]d\nEND\n\n", i, i%10, i%200)
	}
	return stream.String()
}
