package pipeline

import (
	"strings"
	"testing"

	"pocketto/conformance/native"
)

func after(numbers ...int) Task { return Task{Depends: numbers} }

func TestReadyTasksComeCriticalPathFirstAndGroupsShareNoFile(t *testing.T) {
	f := start(t, Task{Files: "src/"}, Task{}, after(2), Task{}, Task{Manual: true})
	next := f.Must("next")
	f.is(next.Get("ready"), `["T2","T1","T4"]`)
	f.is(next.Get("group"), `["T2","T4"]`)
	f.offers("open", "manual T5")

	serial := f.Must("next", "--serial")
	f.is(events(serial.Children("steps")), `["commit","implement T2","manual T5"]`)
	f.is(serial.Get("group"), `[]`)
}

func TestATaskThatDeclaresNoFileRunsAlone(t *testing.T) {
	start(t, Task{Files: "whatever it takes"}, Task{}).offers("implement T1")
}

func TestNextFindsTheOneActivePlan(t *testing.T) {
	f := start(t, Task{})
	f.Write("docs/pocket/plans/old/log.json", `{"header": {"status": "IN_PROGRESS"}, "phases": []}`)
	f.Write("docs/pocket/plans/other/execution-plan.md", Plan(f.Tasks))
	f.Write("src/deep/file", "")
	f.is(f.In("src/deep").Must("next").Children("steps")[1].Get("args"), `["packet","`+f.In("src/deep").Must("next").Text("planDir")+`","T1"]`)
	f.is(f.Must("next").Get("planDir"), `"`+PlanDir+`"`)

	f.Must("structure", "docs/pocket/plans/other/execution-plan.md")
	f.Must("log", "init", "docs/pocket/plans/other")
	f.has(f.refused("AMBIGUOUS_PLAN", "next"), PlanDir, "plans/other")
	f.is(native.New(t).Must("next").Get("state"), `"none"`)
}

func TestADraftIsApprovedThenStructuredThenStarted(t *testing.T) {
	t.Parallel()
	f := fixture{&Team{Project: native.New(t), Tasks: []Task{{}}}, t}
	f.WritePlan()
	f.Write(PlanDir+"/execution-plan.md", strings.Replace(Plan(f.Tasks), "approved", "draft", 1))
	f.Init()
	f.is(f.Must("next").Get("state"), `"waiting"`)
	f.is(f.driver().Finish(), `["approve","structure","start","commit","implement T1","verify T1","audit T1","done T1",`+
		`"verify phase-1","skip-pass phase-1","review phase-1","commit","close","commit"]`)
	f.is(f.Must("next", PlanDir).Get("state"), `"closed"`)
}

func TestWorkCommittedByHandIsOfferedItsAudit(t *testing.T) {
	f := start(t, Task{}, Task{}, Task{Manual: true})
	f.Commit(File("T3"), "try good\n")
	f.Commit(File("T2"), "try good\n")
	f.offers("verify T3")
	f.is(f.Must(f.until("audit T3").Texts("args")...).Child("range").Get("files"), `["src/T3.txt"]`)
	f.is(f.Must(f.until("audit T2").Texts("args")...).Child("range").Get("files"), `["src/T2.txt"]`)
	f.finish()
}

func TestAPassRecordedBeforeTheTestsStillLeadsToThem(t *testing.T) {
	f := start(t, Task{})
	f.Commit(File("T1"), "try good\n")
	f.Pass(PlanDir, "T1")
	f.offers("verify T1")
	f.Must("verify", PlanDir, "T1")
	f.offers("done T1")
}

func TestPassingAManualTaskDoesNotPassAnotherTasksCommit(t *testing.T) {
	for name, blocked := range map[string]bool{"under way": false, "blocked": true} {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{}, Task{Manual: true, NoChange: true})
			f.Commit(File("T1"), "try good\n")
			if blocked {
				f.Must("log", "update", PlanDir, "execution-plan/index.md", "BLOCKED", "--task", "T1")
			}
			f.driver().Take(f.until("manual T2"))
			f.is(f.review("T2-review").Get("skip_reason"), `"no_file_changes"`)
			f.is(f.Must(f.until("audit T1").Texts("args")...).Child("range").Get("files"), `["src/T1.txt"]`)
			f.finish()
		})
	}
}

func TestABlockedTaskHoldsOnlyItsDependents(t *testing.T) {
	f := start(t, Task{}, after(1), Task{})
	f.Must("log", "update", PlanDir, "execution-plan/index.md", "BLOCKED", "--task", "T1", "--reason", "needs the key")
	f.offers("implement T3", "unblock T1")
	f.has(f.text("next"), "Ask the user: T1 is BLOCKED (needs the key)")
}

func TestAnEditedPlanIsStructuredBeforeAnyMoreWork(t *testing.T) {
	f := start(t, Task{}, after(1))
	f.until("implement T2")
	f.Tasks = append(f.Tasks, after(2))
	f.WritePlan()
	f.offers("structure")
	f.refused("LAYOUT_OUT_OF_DATE", "packet", PlanDir, "T2")
	f.finish()
}

func TestAStackedPhaseOnTheWrongBranchNamesTheBranch(t *testing.T) {
	t.Parallel()
	f := fixture{stackedChain(native.New(t)), t}
	branch := f.Git("branch", "--show-current")
	f.Git("switch", "--quiet", "-c", "elsewhere")
	f.offers("attention")
	f.has(f.text("next"), "git switch "+branch)
	f.is(f.Git("branch", "--show-current"), `"elsewhere"`)
}

func TestOnlyVerifyRunsAPlansCommands(t *testing.T) {
	f := start(t, Task{Steps: "1. Verify: `echo ran >> ../ran`"}, Task{Depends: []int{1}, NoChange: true})
	f.finish()
	for _, args := range [][]string{{"status"}, {"status", "--brief"}, {"graph", PlanDir}} {
		f.Must(args...)
	}
	f.is(f.Read("../ran"), `"ran\nran\n"`) // with the change, and without it
}
