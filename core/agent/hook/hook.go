// Package hook speaks the protocol of Claude Code's hooks: an event comes in
// as JSON, and JSON or nothing goes out.
package hook

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/command/status"
	"pocketto/core/model/read"
	"pocketto/core/rules/decision"
)

// Answer is what to print for an event. decisionOf is as for guard.Judge.
func Answer(w *world.World, text string, decisionOf func(args []string) decision.Decision) (string, error) {
	value, _ := jsondoc.Parse(text)
	event, _ := value.(*jsondoc.Object)
	// The agent's shell may have left the folder that the hook starts in.
	if dir, err := w.Resolve(w.Abs(event.Text("cwd"))); err == nil {
		w.Dir = dir
	}
	var answer *jsondoc.Object
	switch name := event.Text("hook_event_name"); name {
	case "SessionStart":
		answer = sessionStart(w)
	case "PreToolUse":
		answer = preToolUse(w, event, decisionOf)
	default:
		return "", diag.Fail("BAD_HOOK_EVENT", "the input is neither a SessionStart nor a PreToolUse event").Remedy("give the JSON that Claude Code gives a hook")
	}
	if answer == nil {
		return "", nil
	}
	return jsondoc.Compact(jsondoc.New("hookSpecificOutput", jsondoc.New("hookEventName", event.Text("hook_event_name")).Merge(answer))), nil
}

// sessionStart costs the prompt nothing unless there is something to resume or to respect.
func sessionStart(w *world.World) *jsondoc.Object {
	context := ""
	if on, err := read.EducationOn(w, w.Dir); err != nil {
		context = "Pocketto cannot read the Education profile (" + diag.Printable(err.Error()) + "). Ask who writes the code before you edit any.\n"
	} else if on {
		context = "Pocketto Education is on: the user writes the code. Use the pocket-education skill.\n"
	}
	if brief := status.Brief(w); brief != "" {
		context += "Pocketto plans, to go on with through the pocket-development skill when the user asks:\n" + brief
	}
	if context == "" {
		return nil
	}
	return jsondoc.New("additionalContext", context)
}
