// Package agreement holds `check`, `next` and the commands to one opinion. A scripted team
// follows `next` while records are damaged at random, and at every point:
//
//   - a command that `next` offers is accepted;
//   - a move that its command accepts gives `check` no new error;
//   - a move that its command refuses, forced into the log, is found by `check`.
package agreement

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pocketto/conformance/native"
	"pocketto/conformance/pipeline"
	"pocketto/conformance/testbed"
	"pocketto/core/base/jsondoc"
)

func TestMain(m *testing.M) { testbed.Main(m, testbed.Settings{Checks: 10}) }

const mostSteps = 30

// moves are the kinds of step that change what the log claims.
var moves = []string{"done", "merge", "correction", "review", "close"}

func TestCheckNextAndTheCommandsAgree(t *testing.T) {
	forced := 0
	rapid.Check(t, func(t *rapid.T) {
		p := randomProject(t)
		for range mostSteps {
			if !p.advance() {
				break
			}
		}
		forced += p.forced
	})
	if forced == 0 {
		t.Error("no move was ever refused, so nothing was forced")
	}
}

// project is one random plan under way.
type project struct {
	*pipeline.Team
	t       *rapid.T
	driver  pipeline.Driver
	damaged bool
	forced  int
}

func randomProject(t *rapid.T) *project {
	p := &project{t: t, Team: &pipeline.Team{Project: native.New(t)}}
	p.driver = pipeline.Driver{T: t, Runner: p, Team: p.Team}
	for number := range 1 + p.roll(3) {
		task := pipeline.Task{Steps: "1. Run test — verify FAIL: `test ! -e \"$HOME/" + outage + "\"`"}
		if number > 0 && p.roll(2) == 0 {
			task.Depends = []int{number}
		}
		if p.roll(5) == 0 {
			task.Attempts = []string{pipeline.Flawed}
		}
		p.Tasks = append(p.Tasks, task)
	}
	p.WritePlan()
	p.Init()
	p.Must("structure", pipeline.PlanDir+"/execution-plan.md")
	p.Must("log", "init", pipeline.PlanDir)
	return p
}

// roll is a number below n. rapid's own ranges favour their ends.
func (p *project) roll(n int) int {
	const scatter = 0x9e3779b97f4a7c15
	return int((rapid.Uint64().Draw(p.t, "roll") + 1) * scatter >> 40 % uint64(n))
}

// advance takes one step or does one piece of damage, and reports whether the plan goes on.
func (p *project) advance() bool {
	steps := p.driver.Next()
	if len(steps) == 0 {
		return false
	}
	step := steps[p.roll(len(steps))]
	if step.Get("args") == nil {
		return p.removeDamagedEvidence()
	}
	// Damage tells most where it meets a move that would otherwise pass.
	odds := 10
	if slices.Contains(moves, step.Text("kind")) {
		odds = 2
	}
	if p.roll(odds) == 0 {
		task := p.taskOf(step)
		p.damage(task)
		p.probe(task)
		return true
	}
	p.take(step)
	return true
}

func (p *project) taskOf(step *jsondoc.Object) string {
	if task := p.log().Task(step.Text("subject")); task != nil {
		return task.ID
	}
	return fmt.Sprint("T", 1+p.roll(len(p.Tasks)))
}

// take does a step. The driver fails the test if its command is refused.
func (p *project) take(step *jsondoc.Object) {
	event := pipeline.Event(step, nil)
	p.t.Logf("step: %s", event)
	switch {
	case event == "fix phase-1":
		// The team mends only the faults of its script, and this one is the damage's.
		p.Must(step.Texts("args")...)
		p.extraCommit("")
	case slices.Contains(moves, step.Text("kind")):
		before := p.check()
		p.driver.Take(step)
		p.staysGreen(event, before)
	default:
		p.driver.Take(step)
	}
}

func (p *project) staysGreen(move string, before findings) {
	errors := p.check().errors
	if p.damaged {
		errors = without(errors, before.errors)
	}
	if len(errors) > 0 {
		p.t.Fatalf("%s was accepted, and check finds %q", move, errors)
	}
}
