package pipeline

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pocketto/host"
)

func TestStatusListsEveryPlanAndOneTaskByTask(t *testing.T) {
	f := start(t, Task{}, Task{Depends: []int{1}, Blocked: true}, after(2))
	f.until("unblock T2")
	f.Must("approve", "docs/pocket/spec/2026-03-02-demo/demo.md")
	f.Write("docs/pocket/plans/broken/log.json", "{")
	f.Write("docs/pocket/plans/old/log.json", `{"header": {"status": "IN_PROGRESS"}, "phases": []}`)
	f.Write("docs/pocket/plans/sketch/execution-plan.md", "# Ideas\n")
	var rows []any
	for _, plan := range f.Must("status").Children("plans") {
		rows = append(rows, []any{plan.Get("stage"), plan.Get("active")})
	}
	f.is(rows, `[["executing",true],["damaged",false],["old-pipeline",false],["draft",false]]`)
	f.has(f.text("status"), "1/3 tasks, T2 blocked: the user said so\n", "broken/log.json")
	f.Write(".pocket/lifecycle-adapter.json", "{}")
	f.has(f.text("status"), "the user said so, 1 event pending")
	f.has(f.text("status", PlanDir), "T1   DONE     Part 1 ("+f.Git("rev-parse", "--short=10", "HEAD"), "T2   BLOCKED", "T3   WAITING  Part 3 (waits for T2)")
}

func TestStatusIsColouredOnlyOnATerminalWithoutNoColor(t *testing.T) {
	f := start(t, Task{})
	onTerminal := func(args ...string) string { return f.Call(host.Request{Args: args, Terminal: true}, nil).Stdout }
	f.has(onTerminal("status"), "\x1b[33mexecuting")
	f.lacks(f.text("status")+onTerminal("status", "--json")+onTerminal("status", "--brief"), "\x1b", `\u001b`)
	f.Env = append(f.Env, "NO_COLOR=1")
	f.lacks(onTerminal("status"), "\x1b")
}

func TestBriefIsBoundedAndEnoughToResumeFrom(t *testing.T) {
	long := Task{Name: strings.Repeat("déjà vu ", 250)}
	f := start(t, long, long, long, long, long, long)
	brief := func(parts ...string) {
		t.Helper()
		text := f.text("status", "--brief")
		if f.has(text, parts...); utf8.RuneCountInString(text) > 1500 {
			t.Errorf("the brief has %d characters", utf8.RuneCountInString(text))
		}
	}
	f.until("implement T1")
	brief("0/6 tasks", "pocketto packet "+PlanDir+" T1", "pocketto next "+PlanDir)
	for i := range 60 {
		f.Write(fmt.Sprintf("docs/pocket/plans/2026-01-01-waiting-%d/execution-plan.md", i), Plan([]Task{{}}))
	}
	brief(PlanDir+": executing", "pocketto packet "+PlanDir+" T1")
	f.Must("abandon", PlanDir, "--reason", "replaced")
	brief("waiting-0: approved", "Go on with: pocketto next")
}

func TestGraphShowsPhasesStatesAndTheCriticalPath(t *testing.T) {
	f := start(t, Task{}, after(1), after(1), after(3), after(4), after(5), after(6))
	f.is(f.Must("graph", PlanDir+"/execution-plan.md").Get("criticalPath"), `["T1","T3","T4","T5","T6","T7"]`)
	f.until("open")
	f.has(f.text("graph", PlanDir), "flowchart TD\n", `subgraph phase2 ["Phase 2: WAITING"]`, `T1["T1: Part 1<br>DONE"]:::done`,
		"T1 --> T3", "T3 ==> T4", "class T3,T4,T5,T6,T7 critical")

	f.Write("docs/pocket/plans/new/execution-plan.md", Plan([]Task{{}, after(1)}))
	f.has(f.text("graph", "docs/pocket/plans/new"), "T1 ==> T2")
}
