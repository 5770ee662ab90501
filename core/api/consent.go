package api

// The core never prompts, since a model could answer the prompt. It refuses an
// agent with the question and a grant that is bound to it. The host asks the
// user, and repeats the request with that grant.

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/model/locate"
	"pocketto/core/rules/decision"
)

// decides is what the call would decide for the user.
func (c *call) decides() decision.Decision {
	command := c.request.Command
	if command.decision == nil || c.has("--dry-run") {
		return decision.None
	}
	return command.decision(c)
}

// owed is the question that the user has yet to answer, or nil.
func (c *call) owed() *decision.Asked {
	if !c.Agent {
		return nil
	}
	due := c.decides()
	if due == decision.None {
		return nil
	}
	asked := due.BoundTo(c.Dir, c.request.meaning())
	if asked.GrantedBy(c.Grants) {
		return nil
	}
	return &asked
}

func (c *call) ask(asked *decision.Asked) Response {
	if err := c.hopeless(); err != nil {
		return c.refusal(err)
	}
	problem := "this is the user's decision"
	if asked.Outdates(c.Grants) {
		problem = decision.Outdated
	}
	response := c.refusal(diag.Fail("DECISION_REQUIRED", "%s: %s", problem, asked.Question).Remedy("ask the user"))
	response.Asked = asked
	return response
}

// hopeless is a refusal that no answer would change.
func (c *call) hopeless() error {
	command := c.request.Command
	if strings.HasPrefix(command.args, "<plan_dir>") {
		if _, err := locate.Find(c.World, c.arg(0)); err != nil {
			return err
		}
	}
	if command.hopeless == nil {
		return nil
	}
	return command.hopeless(c)
}

// decisionOf tells the guard what another command line would decide for the user.
func (c *call) decisionOf(args []string) decision.Decision {
	line, err := c.table.Parse(args)
	if err != nil || line.Flags.Has("--help") || line.Flags.Has("--version") {
		return decision.None
	}
	request, err := c.table.Find(line)
	if err != nil {
		return decision.None
	}
	return c.table.newCall(c.World, request).decides()
}

func when(condition bool, asked decision.Decision) decision.Decision {
	if !condition {
		return decision.None
	}
	return asked
}
