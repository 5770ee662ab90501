package gate

import (
	"strings"
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
)

// row is a plan, and what a gate should say of it.
type row struct {
	name string
	plan *given.Builder
	want string // the codes of the findings; a warning is "~" and its rule
}

func table(t *testing.T, ask func(*snapshot.Snapshot) diag.List, rows ...row) {
	t.Helper()
	for _, r := range rows {
		says(t, r.name, ask(r.plan.Snapshot()), r.want)
	}
}

func says(t *testing.T, name string, findings diag.List, want string) {
	t.Helper()
	var words []string
	for _, finding := range findings {
		if finding.Warning {
			words = append(words, "~"+finding.Rule)
		} else {
			words = append(words, finding.Code)
		}
	}
	if got := strings.Join(words, " "); got != want {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

// holds requires a question to be true of one plan, and false of each of the others.
func holds(t *testing.T, name string, ask func(*snapshot.Snapshot) bool, yes *given.Builder, no ...*given.Builder) {
	t.Helper()
	if !ask(yes.Snapshot()) {
		t.Errorf("%s: got false", name)
	}
	for i, plan := range no {
		if ask(plan.Snapshot()) {
			t.Errorf("%s: got true of counter-example %d", name, i+1)
		}
	}
}

func t1(s *snapshot.Snapshot) *execlog.Task          { return s.Log.Task("T1") }
func workOfT1(s *snapshot.Snapshot) *snapshot.Work   { return s.Work(t1(s)) }
func firstPhase(s *snapshot.Snapshot) *execlog.Phase { return s.Log.Phases[0] }

// The stages of a plan with one phase. A task's commit has the task's name.

func started() *given.Builder   { return given.Plan("T1 T2") }
func committed() *given.Builder { return started().Commit("T1", given.File("T1")) }
func audited() *given.Builder   { return started().Audited("T1") }
func finished() *given.Builder  { return started().Finished("T1", "T2") }
func passed() *given.Builder    { return finished().Pass(1, "T2", given.Clean) }
func inReview() *given.Builder  { return passed().PhaseStatus(1, execlog.Review) }
func closed() *given.Builder    { return passed().PhaseStatus(1, execlog.Done) }

func inWorktree() *given.Builder {
	return started().Worktree("T1").CommitIn("T1", "T1", given.File("T1"))
}

func corrected(plan *given.Builder) *given.Builder {
	return plan.Commit("fix", given.File("T1")).Corrected(1, "fix", "T1")
}

func outOfRounds() *given.Builder {
	return committed().Failed("T1", "T1").Failed("T1", "T1").Failed("T1", "T1")
}

// correctedInPhase2 has a correction to T1, whose phase is closed, and a pass of the second phase.
func correctedInPhase2(pass *review.Judgement) *given.Builder {
	return given.Plan("T1", "T2").Finished("T1").Pass(1, "T1", given.Clean).PhaseStatus(1, execlog.Done).
		Finished("T2").Commit("fix", given.File("T1")).Corrected(2, "fix", "T1").Pass(2, "fix", pass)
}
