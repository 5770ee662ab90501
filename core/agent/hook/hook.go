// Package hook speaks the protocol of Claude Code's hooks: an event comes in
// as JSON, and JSON or nothing goes out.
package hook

import (
	"pocketto/core/agent/guard"
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/command/status"
	"pocketto/core/rules/decision"
	"pocketto/core/setup/education"
)

// Result is what Claude Code reads. It is never put in an envelope.
type Result struct {
	diag.Outcome
	Output *Output `json:"hookSpecificOutput,omitempty"` // nil when there is nothing to say
}

// Output is the answer to one event.
type Output struct {
	Event        string          `json:"hookEventName"`
	Context      string          `json:"additionalContext,omitempty"`
	Decision     guard.Action    `json:"permissionDecision,omitempty"`
	Reason       string          `json:"permissionDecisionReason,omitempty"`
	UpdatedInput *jsondoc.Object `json:"updatedInput,omitempty"`
}

// Print gives a line of JSON, or nothing.
func (r *Result) Print(text *diag.Text) {
	if r.Output != nil {
		text.Line("%s", jsondoc.Compact(jsondoc.From(r)))
	}
}

// Answer takes an event as JSON. decisionOf is as for guard.Judge.
func Answer(w *world.World, text string, decisionOf func(args []string) decision.Decision) (*Result, error) {
	value, _ := jsondoc.Parse(text)
	event, _ := value.(*jsondoc.Object)
	// The agent's shell may have left the folder that the hook starts in.
	if dir, err := w.Resolve(w.Abs(event.Text("cwd"))); err == nil {
		w.Dir = dir
	}
	var output *Output
	name := event.Text("hook_event_name")
	switch name {
	case "SessionStart":
		output = sessionStart(w)
	case "PreToolUse":
		output = preToolUse(w, event, decisionOf)
	default:
		return nil, diag.Fail("BAD_HOOK_EVENT", "the input is neither a SessionStart nor a PreToolUse event").
			Remedy("give the JSON that Claude Code gives a hook")
	}
	if output != nil {
		output.Event = name
	}
	return &Result{Output: output}, nil
}

// sessionStart costs the prompt nothing unless there is something to resume or to respect.
func sessionStart(w *world.World) *Output {
	context := education.Reminder(w)
	if brief := status.Brief(w); brief != "" {
		context += "Pocketto plans, to go on with through the pocket-development skill when the user asks:\n" + brief
	}
	if context == "" {
		return nil
	}
	return &Output{Context: context}
}
