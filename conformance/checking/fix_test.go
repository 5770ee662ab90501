package checking

import (
	"strings"
	"testing"
)

var mistakes = strings.NewReplacer(
	"EXECUTION PLAN —", "Execution Plan -", "tasks:** 8", "tasks:** 12",
	"[depends: T2, T3]", "[Depends:t2 ,T3]", "[depends: T7]", "[depends on T7]", "[prereq]", "[ PREREQ ]",
)

func TestFixKeepsEveryOtherByte(t *testing.T) {
	p := example(t)
	plan := strings.Replace(p.Read(planFile), "Steps:\n", "Steps:  \n```\n### Task 9: quoted [Depends:t1]\n```\n", 1)
	for name, saved := range map[string]string{
		"LF":           plan,
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(plan, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(plan, "\n", "\r"),
		"mixed":        strings.TrimSpace(strings.Replace(plan, "\n", "\r\n", 40)),
	} {
		p.Write(planFile, mistakes.Replace(saved))
		if got := found(t, p, "--fix"); got != nil || p.Read(planFile) != saved {
			t.Errorf("%s: left %q, and restored the bytes: %v", name, got, p.Read(planFile) == saved)
		}
	}
}

func TestFixLeavesWhatNeedsJudgement(t *testing.T) {
	p := example(t)
	replace(t, p, planFile, "# EXECUTION PLAN — Word tally", "# Word tally")
	replace(t, p, planFile, "Task 8:", "Task 8b:")
	replace(t, p, planFile, "[depends: T5, T6]", "[after T5]")
	before := p.Read(planFile)
	if p.Must("check", "--fix"); p.Read(planFile) != before {
		t.Error("the plan was changed")
	}
}

func TestFixNeverEditsAPlanInExecution(t *testing.T) {
	p, _ := running(t, "T1")
	p.Write(planFile, mistakes.Replace(p.Read(planFile)))
	p.Git("add", "--all")
	for _, log := range []string{p.Read(logFile), "<<<<<<< damaged"} {
		p.Write(logFile, log)
		p.Git("add", "--all")
		if p.Must("check", "--fix"); p.Git("diff", "--stat") != "" {
			t.Errorf("it changed:\n%s", p.Git("diff", "--stat"))
		}
	}
}
