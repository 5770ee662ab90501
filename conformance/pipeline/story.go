package pipeline

import (
	"slices"
	"strings"

	"pocketto/conformance/native"
)

// Story sets up twelve tasks in three phases, on which every kind of setback happens.
func Story(project *native.Project) *Team {
	team := &Team{Project: project, Faults: map[string][]string{"phase-2": {"T1"}}, Tasks: []Task{
		{Attempts: []string{Broken}},
		{Depends: []int{1}, Shared: true},
		{Depends: []int{1}, Shared: true},
		{Depends: []int{1}, Attempts: []string{Flawed}},

		{Depends: []int{2, 3, 4}, Attempts: []string{Flawed, Broken, Flawed}},
		{Depends: []int{5}, Blocked: true},
		{Depends: []int{5}},
		{Depends: []int{6, 7}},

		{Depends: []int{8}},
		{Depends: []int{9}, Manual: true, NoChange: true},
		{Depends: []int{9}},
		{Depends: []int{10, 11}},
	}}
	team.WritePlan()
	team.Init()
	return team
}

var storyMilestones = []string{
	"structure", "start", "verify T1: failed", "fix T1", "done T1",
	"open", "merge T2", "merge T3: conflict", "resolve T3", "verify T3", "audit T3", "merge T3",
	"audit T4: failed", "fix T4", "audit T4", "merge T4", "clean", "phase-pass phase-1", "review phase-1", "close",
	"audit T5: failed", "verify T5: failed", "audit T5: failed", "checkpoint T5", "fix T5", "done T5",
	"implement T6: blocked", "merge T7", "unblock T6", "implement T6",
	"phase-pass phase-2: failed", "fix phase-2", "correction T1", "phase-pass phase-2", "close",
	"done T11", "manual T10", "done T10", "done T12", "phase-pass phase-3", "close",
}

// TellStory drives the story to its closeout, and requires each setback on the way.
func TellStory(d Driver) {
	d.T.Helper()
	events := d.Finish()
	rest := events
	for _, milestone := range storyMilestones {
		at := slices.Index(rest, milestone)
		if at < 0 {
			d.T.Fatalf("%q is missing or out of order in:\n%s", milestone, strings.Join(events, "\n"))
		}
		rest = rest[at+1:]
	}
	if problem := d.Team.Unfinished(); problem != "" {
		d.T.Fatalf("%s", problem)
	}
	closeout := d.Team.Read(PlanDir + "/closeout.md")
	for _, text := range []string{
		"## Phase 3 of 3", "12 tasks in 3 phases; the user passed T10", "T1 (src/T1.txt)",
		"The user allowed more fix rounds for T5", "T4, Minor: the name could be clearer", "PHASE_PASS_RESOLVED",
	} {
		if !strings.Contains(closeout, text) {
			d.T.Fatalf("the closeout lacks %q:\n%s", text, closeout)
		}
	}
}
