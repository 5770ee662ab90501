// Package guard judges an agent's tool call before it runs. It stops accidents
// and shortcuts; it is no sandbox, and what it cannot read plainly passes.
package guard

import (
	"slices"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/shell"
	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
)

// Action is what the agent's host must do with a call.
type Action string

// The three answers.
const (
	Allow Action = "allow"
	Deny  Action = "deny"
	Ask   Action = "ask"
)

// Verdict is the answer for one call.
type Verdict struct {
	Action    Action
	Reason    string              // for Deny, what to do instead; for Ask, the questions
	Decisions []decision.Decision // for Ask
}

// judge collects what is wrong with one call.
type judge struct {
	w          *world.World
	decisionOf func(args []string) decision.Decision
	workDir    string // set for one of our subagents
	start      string // the folder that the call starts in
	input      *jsondoc.Object

	refusal      string
	decisions    []decision.Decision
	learnerAsked bool
	staged       []string // what the script has given to `git add`
}

// Judge takes a tool's name and input as Pi or Claude Code gives them.
// decisionOf says what a Pocketto command line would decide for the user; while
// it runs, w.Dir is the folder that the command would run in.
func Judge(w *world.World, tool string, input *jsondoc.Object, decisionOf func(args []string) decision.Decision) Verdict {
	j := &judge{w: w, decisionOf: decisionOf}
	j.call(tool, input)
	return j.verdict()
}

func (j *judge) call(tool string, input *jsondoc.Object) {
	j.input, j.start = input, j.w.Dir
	switch strings.ToLower(tool) {
	case "write", "edit", "multiedit", "notebookedit":
		for _, key := range []string{"path", "file_path", "notebook_path"} {
			if typed := input.Text(key); typed != "" {
				j.revise(j.toolPath(typed), toolEdit(input))
			}
		}
	case "apply_patch":
		j.patch(input.Text("command"))
	case "bash", "monitor":
		j.shell(input.Text("command"))
	case "powershell":
		j.shell(shell.FromPowerShell(input.Text("command")))
	case "subagent", "agent", "task", "subagentworkflow", "workflow":
		j.spawn(input)
	case "pocketto_develop":
		j.develop(input.Text("plan"))
	}
}

func (j *judge) deny(reason string) {
	if j.refusal == "" {
		j.refusal = reason
	}
}

func (j *judge) ask(decision decision.Decision) {
	if decision.ID != "" && !slices.Contains(j.decisions, decision) {
		j.decisions = append(j.decisions, decision)
	}
}

func (j *judge) verdict() Verdict {
	if j.refusal != "" {
		return Verdict{Action: Deny, Reason: j.refusal}
	}
	var questions []string
	for _, decision := range j.decisions {
		questions = append(questions, decision.Question)
	}
	if questions == nil {
		return Verdict{Action: Allow}
	}
	return Verdict{Action: Ask, Reason: strings.Join(questions, "\n"), Decisions: j.decisions}
}
