package api

import (
	"pocketto/core/agent/hook"
	"pocketto/core/base/diag"
)

var hookCommands = []*command{{
	name: "hook", summary: "Answer an event of Claude Code",
	about:    "Reads a `SessionStart` or `PreToolUse` event from standard input, and prints the hook's JSON, or nothing when there is nothing to say.",
	examples: []string{"hook"},
	run: func(c *call) (diag.Result, error) {
		event, err := c.Input(maxToolCall)
		if err != nil {
			return nil, err
		}
		answer, err := hook.Answer(c.World, event, c.decisions)
		if err != nil {
			return nil, err
		}
		return c.plain(answer), nil
	},
}}
