package next_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/given"
	"pocketto/core/rules/next"
	"pocketto/core/rules/step"
)

// quiet is the facts of a checkout in which nothing is lost, uncommitted or half done.
func quiet(plan *given.Builder) *next.Facts {
	s := plan.Snapshot()
	facts := &next.Facts{
		Ledger:           s.Ledger,
		HasGit:           true,
		LostRecord:       next.Known[*next.Loss](nil),
		Education:        next.Known(next.Profile{}),
		Unusable:         next.Known[error](nil),
		Events:           next.Known(next.WaitingEvents{}),
		Closeout:         next.Known[*closeout.Closeout](nil),
		PlanText:         next.Known(next.Text{}),
		StrictStructure:  next.Known[diag.List](nil),
		Structure:        next.Known[diag.List](nil),
		Amendment:        next.Known[diag.List](nil),
		Outlines:         next.Known[diag.List](nil),
		AwaitingHandoff:  next.Known[*execlog.Phase](nil),
		Snapshot:         next.Known(s),
		InterruptedMerge: next.Known[*snapshot.Worktree](nil),
		Successors:       next.Known[[]history.Successor](nil),
		Leftovers:        next.Known(snapshot.Leftovers{"T1": nil}),
		LostVerdict:      next.Known[*next.Loss](nil),
		Setup:            next.Known[diag.List](nil),
		Completion:       next.Known(next.PhaseEvent{}),
		Closing:          next.Known(next.Closure{Closing: snapshot.Closing{Phase: s.Log.Open(), Snapshot: s}}),
		Resting:          next.Known(true),
		Records:          next.Known(next.UncommittedRecords{}),
	}
	facts.Dirt.Set("", nil)
	for id := range plan.Trees {
		facts.Unmerged.Set(id, struct{}{})
		facts.Dirt.Set(id, nil)
		facts.Merge.Set(id, snapshot.Merge{})
	}
	return facts
}

func decide(t *testing.T, facts *next.Facts) next.Outlook {
	t.Helper()
	outlook, err := next.Decide(facts)
	if err != nil {
		t.Fatal(err)
	}
	return outlook
}

// sketch is the state, and of each step its kind, its subject, what refuses it, and its alternatives after "|".
func sketch(outlook next.Outlook) string {
	var steps []string
	for _, offered := range outlook.Steps {
		words := []string{string(offered.Kind), offered.Subject}
		if refusal := offered.Findings.Lead(); refusal != nil {
			words = append(words, refusal.Code)
		}
		for _, other := range offered.Otherwise {
			words = append(words, "|"+string(other.Kind))
		}
		steps = append(steps, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return string(outlook.State) + ": " + strings.Join(steps, ", ")
}

func committed() *given.Builder { return given.Plan("T1").Commit("a", given.File("T1")) }

func finished() *given.Builder { return given.Plan("T1 T2").Finished("T1", "T2") }

// sideBySide has T1 and T2 audited, each in its worktree.
func sideBySide() *given.Builder {
	plan := given.Plan("T1 T2")
	for _, id := range []string{"T1", "T2"} {
		plan.Worktree(id).CommitIn(id, id, given.File(id)).TestsPassed(id, id).Passed(id, id)
	}
	return plan
}

func merged() *given.Builder {
	plan := given.Plan("T1").Worktree("T1").CommitIn("T1", "a", given.File("T1"))
	return plan.TestsPassed("T1", "a").Passed("T1", "a").Merge("T1", "m").Done("T1", "m")
}

// failedThrice has used every round of T1, by failing its audit or its tests.
func failedThrice(fail func(*given.Builder, string, string) *given.Builder) *given.Builder {
	plan := given.Plan("T1")
	for _, commit := range []string{"a", "b", "c"} {
		fail(plan.Commit(commit, given.File("T1")), "T1", commit)
	}
	return plan
}

func TestTheStepsOfAQuietCheckout(t *testing.T) {
	audits, tests := (*given.Builder).Failed, (*given.Builder).TestsFailed
	for _, c := range []struct {
		name string
		plan *given.Builder
		want string
	}{
		{"one task", given.Plan("T1"), "ready: implement T1 |blocked |no-change"},
		{"independent tasks", given.Plan("T1 T2"), "ready: open"},
		{"a chain", given.Plan("T1 T2").Depends("T1", "T2"), "ready: implement T2 |blocked |no-change"},
		{"the user's task", given.Plan("T1").Manual("T1"), "waiting: manual T1"},
		{"the user's step comes last", given.Plan("T1 T2").Manual("T1"), "ready: implement T2 |blocked |no-change, manual T1"},
		{"a blocked task", given.Plan("T1").Status("T1", execlog.Blocked), "waiting: unblock T1"},
		{"a blocked phase", given.Plan("T1").PhaseStatus(1, execlog.Blocked), "waiting: unblock phase-1"},
		{"committed", committed(), "ready: verify T1"},
		{"tested", committed().TestsPassed("T1", "a"), "ready: audit T1"},
		{"tests failed", committed().TestsFailed("T1", "a"), "ready: fix T1 |blocked |retest"},
		{"audit failed", committed().TestsPassed("T1", "a").Failed("T1", "a"), "ready: fix T1 |blocked"},
		{"passed before any test", committed().Passed("T1", "a"), "ready: verify T1"},
		{"audited", given.Plan("T1").Audited("T1"), "ready: done T1"},
		{"damaged evidence", committed().DamagedEvidence("T1"), "waiting: attention T1 EVIDENCE_INVALID"},
		{"three failed audits", failedThrice(audits), "waiting: checkpoint T1 |accept"},
		{"three failed runs", failedThrice(tests), "waiting: checkpoint T1"},
		{"a failed run outlasts a commit", failedThrice(tests).Commit("d", given.File("T1")), "waiting: checkpoint T1"},
		{"one merge at a time", sideBySide(), "ready: merge T1"},
		{"a merged worktree", merged(), "ready: clean"},
		{"finished tasks", finished(), "ready: verify phase-1"},
		{"red together", finished().PhaseTested(1, "T2", "failed"), "ready: fix phase-1 |retest"},
		{"a phase of one task", given.Plan("T1").Finished("T1").PhaseTested(1, "T1", "passed"), "ready: skip-pass phase-1"},
		{"a phase of two", finished().PhaseTested(1, "T2", "passed"), "ready: phase-pass phase-1"},
		{"a failed pass", finished().Pass(1, "T2", given.Faulty), "ready: fix phase-1 |accept"},
		{"a later commit", finished().Commit("fix", given.File("T1")), "ready: correction T1"},
		{"a clean pass", finished().Pass(1, "T2", given.Clean), "ready: review phase-1"},
		{"in review", finished().Pass(1, "T2", given.Clean).PhaseStatus(1, execlog.Review), "waiting: close"},
		{"the wrong branch", given.Plan("T1").Stacked("other"), "waiting: attention PHASE_BRANCH_MISMATCH"},
		{"closed", finished().PhaseStatus(1, execlog.Done).Header("status", execlog.Done), "closed: "},
		{"abandoned", given.Plan("T1").Header("status", execlog.Abandoned), "abandoned: "},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := sketch(decide(t, quiet(c.plan))); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAFactChangesTheSteps(t *testing.T) {
	refusal := diag.Fail("SOME_REFUSAL", "no")
	source := &store.Source{Path: given.Top + "/plan.md"}
	dirty := func(f *next.Facts) { f.Dirt.Set("", []string{given.File("T2")}) }
	records := func(f *next.Facts) { f.Records = next.Known(next.UncommittedRecords{Paths: []string{"log.json"}}) }
	for _, c := range []struct {
		name string
		plan *given.Builder
		fact func(*next.Facts)
		want string
	}{
		{"serial", given.Plan("T1 T2"), func(f *next.Facts) { f.Serial = true }, "ready: implement T1 |blocked |no-change"},
		{"an interrupted implementer", given.Plan("T1 T2"), dirty, "ready: implement T2 |blocked |no-change"},
		{"uncommitted code before the tests", committed(), dirty, "ready: implement T1 |blocked"},
		{"records before work begins", given.Plan("T1 T2"), records, "ready: commit, open"},
		{"records in mid-task", committed(), records, "ready: verify T1"},
		{"records on the wrong branch", given.Plan("T1").Stacked("b"), records, "waiting: attention PHASE_BRANCH_MISMATCH"},
		{"records that git turned down", given.Plan("T1 T2"), func(f *next.Facts) {
			f.Records = next.Known(next.UncommittedRecords{Paths: []string{"log.json"}, GivenUp: true})
		}, "ready: open"},
		{"a lost log", committed(), func(f *next.Facts) {
			f.LostRecord = next.Known(&next.Loss{Refusal: refusal, Restore: []string{"records", "restore"}})
		}, "ready: restore"},
		{"a log that only git has", committed(), func(f *next.Facts) {
			f.LostRecord = next.Known(&next.Loss{Refusal: refusal})
		}, "waiting: attention SOME_REFUSAL"},
		{"a draft", given.Plan("T1"), func(f *next.Facts) {
			f.Ledger.Log, f.PlanText = nil, next.Known(next.Text{Source: source})
		}, "waiting: approve"},
		{"an edited plan", committed(), func(f *next.Facts) {
			f.PlanText = next.Known(next.Text{Source: source, Outdated: refusal})
		}, "ready: structure"},
		{"a bad set-up file", given.Plan("T1 T2"), func(f *next.Facts) {
			f.Setup = next.Known(diag.List{refusal})
		}, "waiting: attention SOME_REFUSAL"},
		{"a merge that is blocked", sideBySide(), func(f *next.Facts) {
			f.Merge.Set("T1", snapshot.Merge{Main: []git.Dirt{{Path: "a", Staged: true}}})
		}, "ready: merge T2, attention T1 MERGE_BLOCKED"},
		{"a worktree with leftovers", merged(), func(f *next.Facts) {
			f.Leftovers = next.Known(snapshot.Leftovers{"T1": {"notes.txt"}})
		}, "ready: verify phase-1"},
		{"a worktree that was not examined", merged(), func(f *next.Facts) {
			f.Leftovers = next.Known(snapshot.Leftovers{})
		}, "ready: verify phase-1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			facts := quiet(c.plan)
			c.fact(facts)
			if got := sketch(decide(t, facts)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAFactThatWasNotReadIsAskedForOnlyWhenItCounts(t *testing.T) {
	for _, c := range []struct {
		name string
		plan *given.Builder
		want next.Topic
	}{
		{"a first task", given.Plan("T1"), next.Records},
		{"a group", given.Plan("T1 T2"), next.Dirt},
		{"before the tests", committed(), next.Dirt},
		{"before the audit", committed().TestsPassed("T1", "a"), ""},
		{"before a merge", sideBySide(), next.Merge},
		{"after a merge", merged(), next.Leftovers},
		{"before the pass", finished().PhaseTested(1, "T2", "passed"), ""},
		{"in review", finished().Pass(1, "T2", given.Clean).PhaseStatus(1, execlog.Review), next.Closing},
	} {
		t.Run(c.name, func(t *testing.T) {
			facts, unread := quiet(c.plan), next.Facts{}
			facts.Dirt, facts.Merge, facts.Leftovers = unread.Dirt, unread.Merge, unread.Leftovers
			facts.Closing, facts.Records = unread.Closing, unread.Records
			outlook, err := next.Decide(facts)
			need := &next.Need{}
			if err != nil && !errors.As(err, &need) {
				t.Fatal(err)
			}
			if need.Topic != c.want {
				t.Errorf("asked for %q, want %q", need.Topic, c.want)
			}
			if err != nil && outlook.Steps != nil {
				t.Errorf("offered %s without it", sketch(outlook))
			}
		})
	}
}

func TestTheLearnerGetsAnImplementersStepsInWordsOfTheirOwn(t *testing.T) {
	named := given.Plan("T1 T2")
	named.Log.Task("T1").Set("name", "Hire an implementer")
	for want, plan := range map[string]*given.Builder{
		"Teach T1: Hire an implementer":                  named,
		"Teach from the fix round of T1":                 committed().TestsFailed("T1", "a"),
		"Teach from the findings of the pass of phase-1": finished().Pass(1, "T2", given.Faulty),
	} {
		facts := quiet(plan)
		facts.Education = next.Known(next.Profile{On: true})
		outlook := decide(t, facts)
		if len(outlook.Steps) != 1 || outlook.State != step.Waiting {
			t.Fatalf("got %s", sketch(outlook))
		}
		lesson := outlook.Steps[0]
		if lesson.Kind != step.Learn || lesson.Summary != "Education is on, so the learner implements. "+want {
			t.Errorf("got %s: %q, want %q", lesson.Kind, lesson.Summary, want)
		}
		if lesson.Args != nil || !slices.Contains(lesson.Otherwise[0].Args, "packet") {
			t.Errorf("the packet must be only an alternative: %+v", lesson)
		}
	}
}
