package hook

import (
	"slices"

	"pocketto/core/agent/guard"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/markdown"
	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
)

// The plugin's agents, as an event names them.
const (
	implementer = "pocketto:implementer"
	auditor     = "pocketto:auditor"
)

// preToolUse never answers "allow", which would skip the user's own permission rules.
func preToolUse(w *world.World, event *jsondoc.Object, decisionOf func(args []string) decision.Decision) *Output {
	tool, input := event.Text("tool_name"), event.Child("tool_input")
	var verdict guard.Verdict
	switch event.Text("agent_type") {
	case auditor:
		verdict = guard.JudgeSubagent(w, guard.Reviewer, tool, input, decisionOf)
	case implementer:
		// It has further limits. Its questions still go to the user, since nobody was asked before it started.
		verdict = guard.JudgeSubagent(w, guard.Implementer, tool, input, decisionOf)
		if verdict.Action == guard.Allow {
			verdict = guard.Judge(w, tool, input, decisionOf)
		}
	default:
		verdict = guard.Judge(w, tool, input, decisionOf)
	}
	switch {
	case verdict.Action == guard.Allow:
		if whole := withWholePacket(w, input); whole != nil {
			return &Output{UpdatedInput: whole}
		}
		return nil
	case verdict.Action == guard.Ask && !asksTheUser(event):
		verdict = guard.Verdict{Action: guard.Deny, Reason: leaveToUser(w, verdict.Reason, event)}
	}
	return &Output{Decision: verdict.Action, Reason: verdict.Reason}
}

// In any other mode, something that is not the user may answer a hook's "ask".
var askingModes = []string{"", "default", "manual", "acceptEdits", "plan"}

func asksTheUser(event *jsondoc.Object) bool {
	// Codex, whose events alone have a turn_id, runs a call that a hook asks about.
	return slices.Contains(askingModes, event.Text("permission_mode")) && !event.Has("turn_id")
}

func leaveToUser(w *world.World, question string, event *jsondoc.Object) string {
	reason := "This is the user's decision, and this session's permission mode cannot ask them: " + question + "\n"
	command := event.Child("tool_input").Text("command")
	if command == "" || event.Text("tool_name") == "apply_patch" {
		return reason + "Show them the change, which they can make themselves or allow in a mode that asks."
	}
	return reason + "Show them this command, to run themselves in " + w.Dir + ":\n" + markdown.Fence(command)
}
