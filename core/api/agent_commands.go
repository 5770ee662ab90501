package api

import (
	"pocketto/core/agent/guard"
	"pocketto/core/agent/hook"
	"pocketto/core/command/report"
)

// maxToolCall leaves room for the escaped text of the largest file that Pocketto reads.
const maxToolCall = 64 << 20

var agentCommands = []*Command{
	{
		name: "guard", summary: "Judge an agent's tool call",
		about: "Reads `{\"tool\": …, \"input\": …}` from standard input, with a tool of Pi or Claude Code, and " +
			"answers `allow`, `deny` or `ask` with the reason. It exits 0 for all three. A `\"role\"` of " +
			"`implementer` or `reviewer` adds the rules for that subagent.",
		examples: []string{"guard --json"},
		hook:     true,
		does: returns(func(c *call) (*guard.Result, error) {
			toolCall, err := c.Input(maxToolCall)
			if err != nil {
				return nil, err
			}
			return guard.Answer(c.World, toolCall, c.decisionOf)
		}),
	},
	{
		name: "report", args: "<plan_dir> <task>", summary: "Take an implementer's closing report",
		about: "Reads the answer from standard input and says whether the work can go on. A task reported " +
			"`BLOCKED` is logged so, with the reason. `DONE` changes nothing: tests and an audit decide that.",
		examples: []string{"report " + examplePlan + " T2"},
		writes:   true,
		does: returns(func(c *call) (*report.Result, error) {
			answer, err := c.input("-", "BAD_REVIEW_INPUT")
			if err != nil {
				return nil, err
			}
			return report.Take(c.World, c.arg(0), c.arg(1), answer.Text)
		}),
	},
}

var hookCommands = []*Command{{
	name: "hook", summary: "Answer an event of Claude Code",
	about: "Reads a `SessionStart` or `PreToolUse` event from standard input, and prints the hook's JSON, " +
		"or nothing when there is nothing to say.",
	examples: []string{"hook"},
	does: returns(func(c *call) (*hook.Result, error) {
		event, err := c.Input(maxToolCall)
		if err != nil {
			return nil, err
		}
		result, err := hook.Answer(c.World, event, c.decisionOf)
		if err == nil {
			c.json = false
		}
		return result, err
	}),
}}
