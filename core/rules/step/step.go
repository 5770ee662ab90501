// Package step is what `next` offers: the steps, and the words by which a program tells them apart.
package step

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/rules/decision"
)

// Step is one thing that can be done now.
type Step struct {
	Kind      Kind
	Subject   string // a task's id or a phase's key; may be empty
	Summary   string
	Args      []string          // the command, without the program; nil when a person must act first
	Role      Role              // for a packet: the subagent to give it to
	Then      []string          // the command that takes a reviewer's answer
	Otherwise []Alternative     // for when the step turns out not to be the right one
	Decision  decision.Decision // set when it is the user's
	Findings  diag.List         // what stands in the way, when there is no command
}

// Alternative is another command, and when to use it.
type Alternative struct {
	Kind AlternativeKind
	When string
	Args []string
}

// ForUser reports a step that an agent cannot take by itself.
func (s Step) ForUser() bool { return s.Decision.ID != "" || s.Args == nil }

// ForAgent reports a step that needs nobody's word.
func (s Step) ForAgent() bool { return !s.ForUser() }

// Sort puts steps in the order in which to take them, the user's last.
func Sort(steps []Step) {
	slices.SortStableFunc(steps, func(a, b Step) int { return int(a.rank() - b.rank()) })
}

func (s Step) rank() rank {
	if s.ForUser() {
		return rankUsers
	}
	return s.Kind.rank()
}
