// Package crashes fails every command that writes at each of its host calls.
package crashes

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/conformance/testbed"
	"pocketto/core/base/store"
)

type scenario struct {
	name    string
	stage   *story.Stage
	prepare func(*testing.T, *native.Project)
	command string // split at spaces; PLAN and SPEC stand for the folders
}

func (s scenario) args() []string {
	return strings.Fields(strings.NewReplacer("PLAN", story.Plan, "SPEC", story.Spec).Replace(s.command))
}

// runsAnew reports a command that does its work again when repeated, adding a run to the evidence.
func (s scenario) runsAnew() bool {
	return strings.HasPrefix(s.command, "verify") && !strings.Contains(s.command, "--retire")
}

func editPlan(old, replacement string) func(*testing.T, *native.Project) {
	return func(t *testing.T, p *native.Project) { story.Replace(t, p, story.PlanFile, old, replacement) }
}

func editSpec(_ *testing.T, p *native.Project) { p.Write(story.SpecFile, "# New\n") }

func editTaskFile(t *testing.T, p *native.Project) {
	story.Replace(t, p, story.Plan+"/execution-plan/tasks/T2-fold-letter-case.md", "Make `lib", "Skip `lib")
}

func register(_ *testing.T, p *native.Project) { story.Register(p, story.Succeed) }

func trust(t *testing.T, p *native.Project) {
	register(t, p)
	p.Must("lifecycle", "trust")
}

func reject(t *testing.T, p *native.Project) {
	story.Register(p, `printf '{"event_id":"%s","status":"terminal"}' "$id"`)
	p.Must("lifecycle", "trust")
	p.Must("lifecycle", "drain", story.Spec)
}

func commitT1(_ *testing.T, p *native.Project) { p.Commit("test/split.sh", "true\n") }

func verifyT1(_ *testing.T, p *native.Project) {
	p.Commit("test/split.sh", "test -s lib/split.sh\n")
	p.Commit("lib/split.sh", "echo words\n")
	p.Must("verify", story.Plan, "T1")
}

// suite gives the project one, and T1 a test that passes.
func suite(command string) func(*testing.T, *native.Project) {
	return func(t *testing.T, p *native.Project) {
		commitT1(t, p)
		p.Commit(".pocket/config.json", `{"test": "`+command+`"}`)
	}
}

func passInWorktree(_ *testing.T, p *native.Project) {
	p.Must("worktree", "open", story.Plan, "T2", "T3")
	story.Pass(p, "T2", p.In(".worktree/T2").Commit("lib/fold.sh", "tr A-Z a-z\n"))
}

var (
	firstDone = story.PlainStarted.Then(func(p *native.Project) { story.Finish(p, "phase-1", "T1") })
	plainDone = story.PlainWorked.Then(func(p *native.Project) { p.Must("log", "update", story.Plan, "phase-1.md", "REVIEW") })
	newEdge   = editPlan("Print CSV [depends: T4]", "Print CSV [depends: T5]")
)

var scenarios = []scenario{
	{"a first structure", story.Approved, nil, "structure PLAN/execution-plan.md"},
	{"a reworded plan", firstDone, editPlan("Print CSV", "Print values"), "structure PLAN/execution-plan.md"},
	{"a forced structure", story.PlainStarted, newEdge, "structure PLAN/execution-plan.md --force"},
	{"an amendment", firstDone, editPlan("### Task 8:", "### Task 9: Add a manual [depends: T7]\n\n### Task 8:"), "structure PLAN/execution-plan.md --amend"},
	{"an amended dependency", firstDone, newEdge, "structure PLAN/execution-plan.md --amend"},
	{"a reworded finished task", firstDone, editPlan("### Task 2:", "Keep it short.\n\n### Task 2:"), "structure PLAN/execution-plan.md"},
	{"an edited task file", firstDone, editTaskFile, "structure PLAN/execution-plan.md"},
	{"an amended spec", firstDone, editSpec, "structure PLAN/execution-plan.md"},
	{"approving a started plan's spec", firstDone, editSpec, "approve SPEC/word-tally.md"},
	{"a reset", firstDone, newEdge, "structure PLAN/execution-plan.md --reset"},
	{"approving a spec", story.Written, nil, "approve SPEC/word-tally.md"},
	{"approving an edited spec", story.Approved, func(_ *testing.T, p *native.Project) { p.Write(story.SpecFile, "# New\n") }, "approve SPEC/word-tally.md"},
	{"approving a plan", story.Written, func(t *testing.T, p *native.Project) {
		story.Replace(t, p, story.PlanFile, "**Status:** approved", "**Status:** draft")
		p.Must("structure", story.PlanFile)
	}, "approve PLAN/execution-plan.md"},
	{"starting", story.Structured, nil, "log init PLAN"},
	{"starting a stack", story.Structured, nil, "log init PLAN --phase-branches stacked"},
	{"a finished task", story.PlainStarted, func(_ *testing.T, p *native.Project) {
		story.Pass(p, "T1", p.Commit("lib/split.sh", "cat\n"))
	}, "log update PLAN phase-1.md DONE --task T1 --sha HEAD"},
	{"a blocked task", story.PlainStarted, nil, "log update PLAN phase-1.md BLOCKED --task T1 --reason key"},
	{"a correction", firstDone, func(_ *testing.T, p *native.Project) { p.Commit("lib/T1.sh", "cat\n") }, "log update PLAN phase-1.md --correction HEAD --for-task T1"},
	{"a phase in review", story.Worked, nil, "log update PLAN phase-1.md REVIEW"},
	{"a finished phase", plainDone, nil, "log update PLAN phase-1.md DONE"},
	{"a handoff", story.PhaseDone, nil, "log handoff PLAN phase-1.md"},
	{"closing the log", story.LastHandedOff, nil, "log close PLAN"},
	{"a relink", firstDone, func(_ *testing.T, p *native.Project) { p.Git("commit", "--amend", "-m", "Reworded") }, "log relink PLAN"},
	{"abandoning", story.PlainStarted, nil, "abandon PLAN --reason replaced"},
	{"a transition", story.Written, func(_ *testing.T, p *native.Project) { p.Write(story.SpecFile, "# New\n") },
		"lifecycle transition SPEC spec-approved --artifact spec:spec-doc:word-tally.md:" + store.Hash("# New\n")},
	{"trusting", story.Approved, register, "lifecycle trust"},
	{"revoking", story.Approved, trust, "lifecycle trust --revoke"},
	{"a drain", story.HandedOff, trust, "lifecycle drain SPEC"},
	{"a retry", story.Approved, reject, "lifecycle retry SPEC"},
	{"a skip", story.Approved, reject, "lifecycle skip SPEC r1"},
	{"a repair", story.PlainWorked, func(_ *testing.T, p *native.Project) {
		behind := p.Read(story.Log)
		p.Must("log", "update", story.Plan, "phase-1.md", "REVIEW")
		p.Write(story.Log, behind)
	}, "lifecycle repair SPEC"},
	{"a migration", story.PlainStarted, func(t *testing.T, p *native.Project) {
		story.Check(t, os.Remove(p.Path(story.Journal)))
		story.Check(t, os.RemoveAll(p.Path(".git/pocketto")))
	}, "lifecycle migrate SPEC --from v3"},
	{"committing the records", firstDone, nil, "records commit PLAN"},
	{"restoring the log", firstDone, func(t *testing.T, p *native.Project) { story.Check(t, os.Remove(p.Path(story.Log))) }, "records restore PLAN"},
	{"setting meta", story.Approved, func(_ *testing.T, p *native.Project) { p.Must("meta", "set", story.Spec, "slug", "tally") }, "meta set SPEC github_issue.number 12"},
	{"verifying", story.PlainStarted, commitT1, "verify PLAN T1"},
	{"verifying a phase", firstDone, suite("true"), "verify PLAN phase-1"},
	{"retiring a command", firstDone, func(t *testing.T, p *native.Project) {
		suite("false")(t, p)
		p.Run("verify", story.Plan, "phase-1")
	}, "verify PLAN phase-1 --retire false --reason obsolete"},
	{"a failed review", story.PlainStarted, verifyT1, "review record PLAN T1 --finding Important:wrong"},
	{"a passed review", story.PlainStarted, verifyT1, "review record PLAN T1 --no-findings"},
	{"reopening", story.PlainStarted, func(_ *testing.T, p *native.Project) {
		for round := range 3 {
			p.Commit("test/split.sh", "true "+strconv.Itoa(round)+"\n")
			p.Must("verify", story.Plan, "T1")
			p.Must("review", "record", story.Plan, "T1", "--finding", "Important: wrong")
		}
	}, "review reopen PLAN T1 --reason cache"},
	{"opening worktrees", firstDone, nil, "worktree open PLAN T2 T3"},
	{"merging a worktree", firstDone, passInWorktree, "worktree merge PLAN T2"},
	{"cleaning worktrees", firstDone, func(t *testing.T, p *native.Project) {
		passInWorktree(t, p)
		p.Must("worktree", "merge", story.Plan, "T2")
	}, "worktree clean PLAN"},
	{"closing a phase", plainDone, nil, "close PLAN"},
	{"closing a stacked plan", story.LastInReview, nil, "close PLAN"},
}

// shortScenario is the one that -short tries.
const shortScenario = "a blocked task"

func TestARepeatAfterAnyFailureEndsLikeAnUndisturbedRun(t *testing.T) {
	var ran, failures, stops atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d scenarios, %d I/O errors, %d dead stops", ran.Load(), failures.Load(), stops.Load())
		if int(ran.Load()) == len(scenarios) {
			requireDocumented(t, `([\d,]+) I/O errors`, failures.Load())
			requireDocumented(t, `([\d,]+) dead stops`, stops.Load())
		}
	})
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			if s.name != shortScenario {
				testbed.Long(t)
			}
			t.Parallel()
			trial := begin(t, s)
			stops.Add(trial.stopDead())
			failures.Add(trial.failEachCall())
			ran.Add(1)
		})
	}
}

func requireDocumented(t *testing.T, pattern string, tried int64) {
	manual, err := os.ReadFile("../../docs/durability.md")
	story.Check(t, err)
	match := regexp.MustCompile("at least " + pattern).FindSubmatch(manual)
	if match == nil {
		t.Fatalf("docs/durability.md does not say %q", pattern)
	}
	claimed, err := strconv.ParseInt(strings.ReplaceAll(string(match[1]), ",", ""), 10, 64)
	story.Check(t, err)
	if tried < claimed {
		t.Errorf("docs/durability.md says %q, but %d were tried", match[0], tried)
	}
}
