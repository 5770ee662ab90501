package pipeline

import (
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/host"
)

func TestNoFreeTextStoresASecret(t *testing.T) {
	tail := strings.Repeat("a1", 18)
	token := "ghp_" + tail
	f := start(t, Task{}, after(1))
	stored := func(want int) {
		t.Helper()
		f.lacks(records(f.Project), tail[:12])
		if got := strings.Count(records(f.Project), "[redacted]"); got < want {
			t.Errorf("%d secrets are marked as redacted, want %d", got, want)
		}
	}
	// The token lies across the place where a report is cut short.
	report := strings.NewReader("BLOCKED: " + strings.Repeat("x", 575) + " " + token)
	f.Call(host.Request{Args: []string{"report", PlanDir, "T1"}, Input: report}, nil)
	stored(1)
	f.driver().Take(f.until("unblock T1"))
	f.Commit(File("T1"), "try good\n")
	f.Must("review", "record", PlanDir, "T1", "--finding", "Critical: it holds "+token)
	stored(1)
	f.Commit(File("T1"), "try good\nagain\n")
	f.Must("verify", PlanDir, "T1")
	earlierFinding := native.Answers(f.Must("packet", PlanDir, "T1", "--role", "auditor")).Members[0].Key
	f.answer("T1", strings.ReplaceAll(`{"summary": "saw @", "strengths": ["no @"], "notes": {"obstacles": ["@"]},
		"answers": {"`+earlierFinding+`": "the code no longer holds @"},
		"findings": [{"severity": "nit", "description": "a\n@", "location": "@", "fix": {"drop": "@"}}]}`, "@", token))
	stored(7)
	f.until("implement T2")
	f.Commit(File("T2"), "try good\n")
	f.Must("verify", PlanDir, "T2")
	f.Must("review", "record", PlanDir, "T2", "--by-user", "tried with https://me:"+tail+"@example.com")
	f.finish()
	stored(8)
	f.has(f.Read(PlanDir+"/closeout.md"), "redacted")
}

func TestTerminalEscapesInANameReachNothing(t *testing.T) {
	f := start(t, Task{Name: "Add \x1b[31mred\x1b[0m\x1b]0;title\a text"}, Task{Name: "Ring\a \u009b2Jit"})
	packet := f.driver().Take(f.until("implement T1")).Text("prompt")
	f.finish()
	plan := f.Read(PlanDir + "/execution-plan.md")
	written := strings.Replace(records(f.Project), plan, "", 1) + packet + f.Git("log", "--format=%B")
	f.lacks(written, "\x1b", "\a", "\u009b", `\u001b`, "31m", "\ufffd")
	f.has(f.Read(PlanDir+"/execution-plan/index.md"), "| Add red text |", "| Ring it |")
	f.has(strings.ToLower(f.Git("log", "--format=%B")), "add red text")
}
