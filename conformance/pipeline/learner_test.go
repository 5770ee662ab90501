package pipeline

import (
	"fmt"
	"testing"

	"pocketto/host"
)

const learnerProfile = "## Pocket Education\n\n```\neducation: true\nprofile_schema: 1\nskill.git: guided\n```\n"

func learnerStarts(t *testing.T) fixture {
	return startIn(t, ".", map[string]string{"AGENTS.md": learnerProfile}, Task{})
}

func TestALearnersFailuresSpendNoFixRound(t *testing.T) {
	f := learnerStarts(t)
	for attempt := range 4 {
		f.Commit(File("T1"), fmt.Sprintln(attempt, Broken))
		f.is(f.Must("verify", PlanDir, "T1").Get("status"), `"failed"`)
		f.offers("learn T1")
	}
	for attempt := range 4 {
		f.Commit(File("T1"), fmt.Sprintln(attempt, Flawed))
		f.Must("verify", PlanDir, "T1")
		audit := f.answer("T1", `{"findings": [{"severity": "Important", "description": "half of it is missing"}]}`)
		f.is(audit.Data.Get("overall"), `"REVIEW_FAIL"`)
		f.offers("learn T1")
	}

	// An agent that takes over has its own first attempt and two rounds.
	f.Must("edu", "set", "--education", "false")
	for attempt, then := range []string{"fix T1", "fix T1", "checkpoint T1"} {
		f.Commit(File("T1"), fmt.Sprintln(attempt, "still", Broken))
		f.Git("commit", "--quiet", "--allow-empty", "-m", "Pause", "--", "AGENTS.md")
		f.Must("verify", PlanDir, "T1")
		f.offers(then)
	}
}

func TestWorkThatALearnerHandedOverSpendsRounds(t *testing.T) {
	f := learnerStarts(t)
	for attempt := range 3 {
		f.Commit(File("T1"), fmt.Sprintln(attempt, Broken))
		f.Call(host.Request{Args: []string{"verify", PlanDir, "T1"}, Grants: []string{"education"}}, nil)
	}
	f.offers("checkpoint T1")
}
