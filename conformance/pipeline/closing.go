package pipeline

import (
	"strings"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
	"pocketto/host"
)

// Closing is how a plan whose work was already committed came to its end.
type Closing struct {
	project   *native.Project
	Trial     string   // the result of the last one
	Questions []string // that an auditor was asked
	Closed    bool
}

// Close takes a plan to its end with an auditor who finds nothing, and stops at a question or a failure.
func Close(t native.T, team *Team) *Closing {
	t.Helper()
	closing := &Closing{project: team.Project}
	driver := Driver{T: t, Runner: closing, Team: team}
	for range team.StepLimit() {
		steps := driver.Next()
		if closing.Closed = len(steps) == 0; closing.Closed {
			break
		}
		if steps[0].Has("then") {
			for _, question := range driver.run(steps[0].Texts("args"), "").Children("questions") {
				closing.Questions = append(closing.Questions, question.Text("kind")+": "+question.Text("text"))
			}
		}
		if closing.Questions != nil {
			break
		}
		if result := driver.Take(steps[0]); result.Text("status") == "failed" {
			t.Fatalf("the tests failed: %s", jsondoc.Pretty(result))
		}
	}
	return closing
}

// Run runs a command in this process, and notes its trial.
func (c *Closing) Run(args []string, input string) string {
	result := c.project.Call(host.Request{Args: args, Input: strings.NewReader(input)}, nil)
	if trial := result.Data.Child("trial"); trial != nil {
		c.Trial = trial.Text("result")
	}
	return result.Stdout
}
