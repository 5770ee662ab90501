package checking

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"testing"

	"pocketto/host"
)

func TestItFindsNestedProjectsButNoWorktree(t *testing.T) {
	p, _ := running(t, "T1")
	plan := p.Read(planFile)
	p.Write("services/api/docs/pocket/plans/2026-04-01-api/plan.md", plan)
	p.Write("node_modules/other/docs/pocket/plans/theirs/execution-plan.md", "not ours")
	p.Must("worktree", "open", planDir, "T2", "T3")
	p.Git("worktree", "add", "-q", "second-checkout")
	for dir, plans := range map[string]int{".": 2, "docs/pocket": 2, ".worktree/T2": 2, "services/api": 1} {
		if got := p.In(dir).Must("check").Int("plans"); got != plans {
			t.Errorf("from %s it found %d plans, want %d", dir, got, plans)
		}
	}
}

func TestAnyFileOfAPlanStandsForItOnce(t *testing.T) {
	p, _ := running(t, "T1")
	data := p.Must("check", planFile, logFile, planDir+"/reviews/T1-review.json", planDir+"/execution-plan/index.md", planDir+"/execution-plan/tasks", specFile)
	if data.Int("plans") != 1 || data.Int("specs") != 1 || len(data.List("findings")) != 0 {
		t.Errorf("got %s", text(p, planFile, logFile))
	}
	if code := p.Run("check", "docs/missing").Code; code != "NOT_FOUND" {
		t.Errorf("a missing path gave %q", code)
	}
	if code := p.Run("check", "--disable", "no-such-rule").Code; code != "USAGE" {
		t.Errorf("an unknown rule gave %q", code)
	}
}

func TestALinkedPlanIsNotPassedOverInSilence(t *testing.T) {
	p := example(t)
	must(t, os.Symlink("2026-03-02-word-tally", p.Path("docs/pocket/plans/linked")))
	expect(t, found(t, p), "warning unreadable")
}

func TestProgressShowsOnlyOnATerminal(t *testing.T) {
	p := example(t)
	for i := range 60 {
		p.Write("docs/pocket/plans/copy-"+strconv.Itoa(i)+"/execution-plan.md", p.Read(planFile))
	}
	for _, terminal := range []bool{true, false} {
		var progress bytes.Buffer
		p.Call(host.Request{Args: []string{"check"}, Terminal: terminal, Progress: &progress}, nil)
		if strings.Contains(progress.String(), "Checking 11 of 62") != terminal {
			t.Errorf("on a terminal: %v; progress: %q", terminal, progress.String())
		}
	}
}
