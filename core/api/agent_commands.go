package api

import (
	"pocketto/core/agent/guard"
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
)

var agentCommands = []*command{
	{
		name: "guard", summary: "Judge an agent's tool call",
		about:    "Reads `{\"tool\": …, \"input\": …}` from standard input, with a tool of Pi or Claude Code, and answers `allow`, `deny` or `ask` with the reason. It exits 0 for all three. A `\"role\"` of `implementer` or `reviewer` adds the rules for that subagent.",
		examples: []string{"guard --json"},
		run:      runGuard,
	},
	{
		name: "report", args: "<plan_dir> <task>", summary: "Take an implementer's closing report",
		about:    "Reads the answer from standard input and says whether the work can go on. A task reported `BLOCKED` is logged so, with the reason. `DONE` changes nothing: tests and an audit decide that.",
		examples: []string{"report " + examplePlan + " T2"},
		writes:   true,
		run:      runReport,
	},
}

// decisionOf is set in init, since a row that named the table would be an initialization cycle.
var decisionOf func(w *world.World, args []string) decision.Decision

func init() { decisionOf = lookUpDecision }

// decisions tells the guard what a command line would decide for the user.
func (c *call) decisions(args []string) decision.Decision { return decisionOf(c.World, args) }

func lookUpDecision(w *world.World, args []string) decision.Decision {
	other := *w
	other.Args = args
	c := &call{World: &other}
	if c.parse() != nil || len(c.words) == 0 || c.has("--help") || c.has("--version") || c.has("--dry-run") {
		return decision.Decision{}
	}
	command, err := c.find()
	if err != nil || command.decision == nil {
		return decision.Decision{}
	}
	return command.decision(c)
}

// maxToolCall leaves room for the escaped text of the largest file that Pocketto reads.
const maxToolCall = 64 << 20

func runGuard(c *call) (diag.Result, error) {
	text, err := c.Input(maxToolCall)
	if err != nil {
		return nil, err
	}
	value, _ := jsondoc.Parse(text)
	request, _ := value.(*jsondoc.Object)
	if request.Text("tool") == "" || request.Child("input") == nil {
		return nil, diag.Fail("BAD_TOOL_CALL", "the input is not a tool call").Remedy(`give JSON such as {"tool": "bash", "input": {"command": "ls"}}`)
	}
	var verdict guard.Verdict
	if role := request.Text("role"); role != "" {
		verdict = guard.JudgeSubagent(c.World, role, request.Text("tool"), request.Child("input"), c.decisions)
	} else {
		verdict = guard.Judge(c.World, request.Text("tool"), request.Child("input"), c.decisions)
	}
	report := &diag.Report{Data: jsondoc.New("action", string(verdict.Action), "reason", jsondoc.OrNull(verdict.Reason), "decisions", []any{})}
	for _, decision := range verdict.Decisions {
		report.Data.Append("decisions", jsondoc.New("id", string(decision.ID), "question", decision.Question))
	}
	report.Text.Line("%s", verdict.Action)
	if verdict.Reason != "" {
		report.Text.Indented("  ", verdict.Reason)
	}
	return report, nil
}
