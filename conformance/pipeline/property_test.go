package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
)

func oneIn(t *rapid.T, n int, label string) bool {
	return rapid.Uint64().Draw(t, label)*0x9e3779b97f4a7c15>>40%uint64(n) == 1 // rapid's own ranges favour their ends
}

func randomTask(t *rapid.T, number int) Task {
	task := Task{Manual: oneIn(t, 6, "manual"), NoChange: oneIn(t, 7, "no change")}
	for earlier := 1; earlier < number; earlier++ {
		if oneIn(t, 4, "depends") {
			task.Depends = append(task.Depends, earlier)
		}
	}
	if task.Manual {
		task.NoChange = oneIn(t, 2, "no change")
		return task
	}
	if oneIn(t, 3, "setbacks") {
		task.Attempts = rapid.SliceOfN(rapid.SampledFrom([]string{Broken, Flawed}), 1, 4).Draw(t, "attempts")
	}
	task.Blocked, task.Shared, task.Untidy = oneIn(t, 5, "blocked"), oneIn(t, 3, "shared"), oneIn(t, 5, "untidy")
	task.ByHand = !task.Untidy && oneIn(t, 5, "by hand")
	return task
}

func randomTeam(t *rapid.T) *Team {
	team := &Team{Project: native.New(t), AddAll: oneIn(t, 2, "git add -A"), Faults: map[string][]string{}}
	for number := range rapid.SampledFrom([]int{3, 7, 4, 2, 8, 5, 1}).Draw(t, "tasks") {
		team.Tasks = append(team.Tasks, randomTask(t, number+1))
	}
	// T1 depends on nothing, so it is in the first phase.
	for _, phase := range []string{"phase-1", "phase-2"} {
		if !team.Tasks[0].NoChange && oneIn(t, 2, "faults") {
			team.Faults[phase] = slices.Repeat([]string{"T1"}, rapid.IntRange(1, 3).Draw(t, "rounds"))
		}
	}
	if oneIn(t, 5, "docs ignored") {
		team.Write(".gitignore", "docs/\n")
	}
	team.WritePlan()
	team.Init()
	return team
}

func TestNextOffersOnlyWhatTheCoreAcceptsAndReachesTheCloseout(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		team := randomTeam(t)
		audits := &auditLog{Runner: inProcess{team.Project}, seen: map[string][]string{}}
		d := Driver{T: t, Runner: audits, Team: team}
		if oneIn(t, 3, "serial") {
			d.Flags = []string{"--serial"}
		}
		if oneIn(t, 3, "stacked") {
			team.Must("structure", PlanDir+"/execution-plan.md")
			team.Must("log", "init", PlanDir, "--phase-branches", "stacked")
		}
		t.Logf("%+v, faults %v, add -A %v, %v", team.Tasks, team.Faults, team.AddAll, d.Flags)
		for taken, steps := 0, d.Next(); len(steps) > 0; taken, steps = taken+1, d.Next() {
			// Any step will do, so every one that is offered must be sound.
			step := steps[rapid.IntRange(0, len(steps)-1).Draw(t, "step")]
			t.Logf("%s of %q", Event(step, nil), events(steps))
			if d.Take(step); taken > team.StepLimit() {
				t.Fatalf("next loops")
			}
			if d.Flags != nil && step.Text("kind") == "open" {
				t.Fatalf("--serial opened a worktree")
			}
		}
		if problem := team.Unfinished(); problem != "" {
			t.Fatalf("%s", problem)
		}
		for i, task := range team.Tasks {
			if id := fmt.Sprint("T", i+1); !task.NoChange && !slices.Contains(audits.seen[id], File(id)) {
				t.Fatalf("no auditor of %s was shown its work", id)
			}
		}
	})
}

// auditLog notes the files that each task's auditors were shown.
type auditLog struct {
	Runner
	seen map[string][]string
}

func (a *auditLog) Run(args []string, input string) string {
	output := a.Runner.Run(args, input)
	if strings.Contains(output, `"range":`) {
		value, _ := jsondoc.Parse(output)
		packet := value.(*jsondoc.Object).Child("data")
		a.seen[packet.Text("taskId")] = append(a.seen[packet.Text("taskId")], packet.Child("range").Texts("files")...)
	}
	return output
}
