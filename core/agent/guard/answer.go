package guard

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
)

// Result is a verdict for a host that asks the user itself. After a yes it
// repeats the request with the grants, and is told to allow the call unless that has changed.
type Result struct {
	diag.Outcome
	Action    Action           `json:"action"`
	Reason    string           `json:"reason" empty:"null"`
	Decisions []decision.Asked `json:"decisions"` // those that the user still owes
}

// Print gives the action, and under it the reason.
func (r *Result) Print(text *diag.Text) {
	text.Line("%s", r.Action)
	text.Indented("  ", r.Reason)
}

// Answer judges a tool call that is given as JSON. decisionOf is as for Judge.
func Answer(w *world.World, text string, decisionOf func(args []string) decision.Decision) (*Result, error) {
	value, _ := jsondoc.Parse(text)
	request, _ := value.(*jsondoc.Object)
	tool, input, role := request.Text("tool"), request.Child("input"), request.Text("role")
	if tool == "" || input == nil {
		return nil, diag.Fail("BAD_TOOL_CALL", "the input is not a tool call").
			Remedy(`give JSON such as {"tool": "bash", "input": {"command": "ls"}}`)
	}
	dir := w.Dir
	var verdict Verdict
	if role == "" {
		verdict = Judge(w, tool, input, decisionOf)
	} else {
		verdict = JudgeSubagent(w, role, tool, input, decisionOf)
	}
	if verdict.Action != Ask {
		return &Result{Action: verdict.Action, Reason: verdict.Reason}, nil
	}
	return ungranted(verdict.Decisions, w.Grants, dir, tool, jsondoc.Compact(input)), nil
}

// ungranted asks for the decisions that the grants leave open.
func ungranted(decisions []decision.Decision, grants []string, dir string, call ...string) *Result {
	result := &Result{Action: Allow}
	var questions []string
	for _, due := range decisions {
		asked := due.BoundTo(dir, call)
		if asked.Outdates(grants) {
			return &Result{Action: Deny, Reason: "Not done: " + decision.Outdated + ". Ask again."}
		}
		if !asked.GrantedBy(grants) {
			result.Action = Ask
			result.Decisions = append(result.Decisions, asked)
			questions = append(questions, asked.Question)
		}
	}
	result.Reason = strings.Join(questions, "\n")
	return result
}
