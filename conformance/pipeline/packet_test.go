package pipeline

import (
	"strings"
	"testing"

	"pocketto/core/format/plan"
)

func (f fixture) prompt(subject string, flags ...string) string {
	f.t.Helper()
	return f.Must(append([]string{"packet", PlanDir, subject}, flags...)...).Text("prompt")
}

// shown runs the git command that a reviewer's prompt gives for the changes.
func (f fixture) shown(prompt string) string {
	_, command, _ := strings.Cut(prompt, "Changes: `git ")
	command, _, _ = strings.Cut(command, "`")
	return f.Git(strings.Fields(strings.ReplaceAll(command, "'", ""))...)
}

func TestAnImplementerGetsTheWholePacketAndThenItsFindings(t *testing.T) {
	f := start(t, Task{Attempts: []string{Broken, Flawed}})
	_, packet, _ := strings.Cut(Plan(f.Tasks), "## Pocket Packets\n")
	f.has(f.prompt("T1"), packet, "Work in "+f.Dir)
	f.lacks(f.prompt("T1"), "WORKTREE", "FIX ROUND", "UNCOMMITTED")
	f.until("fix T1")
	f.has(f.prompt("T1"), "## FIX ROUND", "```\ntail -n 1 src/T1.txt")
	f.until("audit T1")
	f.until("fix T1")
	f.has(f.prompt("T1"), "## FIX ROUND", "Important: the last line is flawed")
	f.until("audit T1")
	f.has(f.prompt("T1", "--role", "auditor"), "## OPEN FINDINGS", "Minor: the name could be clearer")
}

func TestAnImplementerIsToldWhatIsUncommitted(t *testing.T) {
	f := start(t, Task{})
	f.Write("my-notes.txt", "")
	f.has(f.prompt("T1"), "Already there: my-notes.txt. ", "Discard nothing else")
}

func TestReviewersAreShownTheCodeAndNotTheRecords(t *testing.T) {
	f := start(t, Task{}, Task{Depends: []int{1}, Shared: true})
	f.AddAll = true
	f.until("audit T2")
	prompt := f.prompt("T2", "--role", "auditor")
	f.has(prompt, "Commit: "+f.Git("rev-parse", "HEAD"), "Must-have: one line for each attempt.", "Tests: passed", "Not declared by the task: shared.txt")
	f.has(f.shown(prompt), "src/T2.txt")
	f.lacks(f.shown(prompt), "src/T1.txt", "log.json")

	f.until("phase-pass phase-1")
	prompt = f.prompt("phase-1", "--role", "phase-pass")
	f.has(prompt, "### T1: Part 1", "### T2: Part 2", "demo.md")
	f.has(f.shown(prompt), "src/T1.txt")
}

func TestNoPacketForATaskThatIsNotReady(t *testing.T) {
	f := start(t, Task{}, after(1), Task{Manual: true}, Task{})
	f.Must("log", "update", PlanDir, "execution-plan/index.md", "BLOCKED", "--task", "T4")
	f.refused("DEPENDENCY_NOT_DONE", "packet", PlanDir, "T2")
	f.refused("TASK_IS_MANUAL", "packet", PlanDir, "T3")
	f.refused("TASK_BLOCKED", "packet", PlanDir, "T4")
	f.refused("UNKNOWN_TASK", "packet", PlanDir, "T9")
	f.refused("NO_CHANGES", "packet", PlanDir, "T1", "--role", "auditor")
	f.refused("TASKS_NOT_DONE", "packet", PlanDir, "phase-1", "--role", "phase-pass")
	f.until("implement T2")
	f.refused("TASK_ALREADY_DONE", "packet", PlanDir, "T1")
}

func TestNoPacketForATaskThatLacksAField(t *testing.T) {
	f := start(t, Task{})
	for _, field := range plan.Fields {
		f.Write(PlanDir+"/execution-plan.md", strings.Replace(Plan(f.Tasks), "## "+field+"\n", "", 1))
		f.Must("structure", PlanDir+"/execution-plan.md")
		f.has(f.refused("PACKET_INCOMPLETE", "packet", PlanDir, "T1"), field)
		f.offers("attention T1")
	}
}
