package next

import (
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
)

// Fact is a value that is read only on request. Its zero value is "not read", never "nothing there".
type Fact[T any] struct {
	value T
	known bool
}

// Known is a fact that has been read.
func Known[T any](value T) Fact[T] { return Fact[T]{value: value, known: true} }

// get is the only way to the value, so no rule can pass over a fact that it lacks.
func (f Fact[T]) get(need Need) (T, error) {
	if !f.known {
		return f.value, &need
	}
	return f.value, nil
}

// ByTask is a fact for each task's id. The main checkout goes by the empty id.
type ByTask[T any] map[string]Fact[T]

// Set records the fact of one task.
func (m *ByTask[T]) Set(id string, value T) {
	if *m == nil {
		*m = ByTask[T]{}
	}
	(*m)[id] = Known(value)
}

// Need is a fact that Decide lacks. Each Topic says which of the other fields it sets.
type Need struct {
	Topic Topic
	ID    string // where the answer goes in a ByTask
	Work  *snapshot.Work
	Phase *execlog.Phase
	Tasks []*execlog.Task
	Tree  *snapshot.Worktree
}

func (n *Need) Error() string { return "`next` has not read the " + string(n.Topic) }

// Topic names the field of Facts that is wanted.
type Topic string

// The topics.
const (
	LostRecord       Topic = "lost record"
	Education        Topic = "Education profile"
	Unusable         Topic = "log's fitness"
	Events           Topic = "waiting events"
	Closeout         Topic = "closeout"
	PlanText         Topic = "plan's text"
	StrictStructure  Topic = "refusal of a strict structure"
	Structure        Topic = "refusal of structure"
	Amendment        Topic = "refusal of an amendment"
	Outlines         Topic = "outlines"
	AwaitingHandoff  Topic = "phase that awaits its handoff"
	Snapshot         Topic = "snapshot"
	InterruptedMerge Topic = "interrupted merge"
	Successors       Topic = "successors of lost commits"
	Leftovers        Topic = "leftovers of spent worktrees"
	LostVerdict      Topic = "lost verdict"         // among Tasks
	Unmerged         Topic = "unmerged paths"       // of Work
	Dirt             Topic = "uncommitted code"     // in Tree, which is nil for the main checkout
	Merge            Topic = "obstacles to a merge" // of Work
	Setup            Topic = "set-up of worktrees"
	Completion       Topic = "phase's event" // of Phase
	Closing          Topic = "obstacles to closing"
	Resting          Topic = "state of this clone"
	Records          Topic = "uncommitted records"
)
