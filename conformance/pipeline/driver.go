// Package pipeline takes plans from start to closeout with a driver that has no
// rules of its own, and a scripted team of implementers, reviewers and a user.
package pipeline

import (
	"slices"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
)

// Runner runs one command in some host, and returns its standard output.
type Runner interface {
	Run(args []string, input string) string
}

// Driver knows only "run what next says". It remembers nothing between steps.
type Driver struct {
	T      native.T
	Runner Runner
	Team   *Team
	Flags  []string // for next
}

// Next lists the steps that are possible now.
func (d Driver) Next() []*jsondoc.Object {
	d.T.Helper()
	return d.run(append([]string{"next"}, d.Flags...), "").Children("steps")
}

// Take does one step, and returns what came of it.
func (d Driver) Take(step *jsondoc.Object) *jsondoc.Object {
	d.T.Helper()
	if step.Get("args") == nil {
		d.T.Fatalf("next has no command to offer: %s", jsondoc.Pretty(step))
	}
	if step.Has("decision") && !d.Team.Agree(step) {
		return nil
	}
	result := d.run(step.Texts("args"), "")
	if step.Has("then") {
		return d.run(step.Child("then").Texts("args"), d.Team.Review(result))
	}
	if step.Has("role") {
		if instead := d.Team.Implement(result); instead != "" {
			return d.otherwise(step, instead)
		}
	}
	return result
}

func (d Driver) otherwise(step *jsondoc.Object, kind string) *jsondoc.Object {
	d.T.Helper()
	for _, alternative := range step.Children("otherwise") {
		if alternative.Text("kind") == kind {
			return d.run(alternative.Texts("args"), "")
		}
	}
	d.T.Fatalf("the step has no way out for %q: %s", kind, jsondoc.Pretty(step))
	return nil
}

// Finish takes the first step until there is none, and lists what happened.
func (d Driver) Finish() []string {
	d.T.Helper()
	var events []string
	for steps := d.Next(); len(steps) > 0; steps = d.Next() {
		if events = append(events, Event(steps[0], d.Take(steps[0]))); len(events) > d.Team.StepLimit() {
			d.T.Fatalf("next loops: %q", events)
		}
	}
	return events
}

// Event names a step, and its result if that is a setback.
func Event(step, result *jsondoc.Object) string {
	event := step.Text("kind")
	if subject := step.Text("subject"); subject != "" {
		event += " " + subject
	}
	switch {
	case len(result.List("conflicts")) > 0:
		return event + ": conflict"
	case result.Text("newStatus") == "BLOCKED":
		return event + ": blocked"
	case result.Text("status") == "failed" || result.Text("overall") == "REVIEW_FAIL" || result.Text("status") == "PHASE_PASS_FINDINGS":
		return event + ": failed"
	}
	return event
}

func (d Driver) run(args []string, input string) *jsondoc.Object {
	d.T.Helper()
	output := d.Runner.Run(append(withReason(args), "--json"), input)
	value, _ := jsondoc.Parse(output)
	envelope, _ := value.(*jsondoc.Object)
	if !envelope.Bool("ok") {
		d.T.Fatalf("pocketto %q was refused: %s", args, output)
	}
	return envelope.Child("data")
}

// withReason fills in the one placeholder that a step's arguments may have.
func withReason(args []string) []string {
	args = slices.Clone(args)
	if at := slices.Index(args, "<reason>"); at >= 0 {
		args[at] = "the user said so"
	}
	return args
}
