// Package journal is the format of lifecycle.json: a plan's lifecycle state,
// its events and their delivery.
package journal

import (
	"slices"
	"strconv"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

// File is the journal's name in a spec's folder, and MetaFile that of an adapter's data beside it.
const (
	File     = "lifecycle.json"
	MetaFile = ".pocket-meta.json"
)

// The types of event.
const (
	SpecApproved  = "spec-approved"
	PhaseComplete = "phase-complete"
	PhaseClosed   = "phase-closed"
	PlanClosed    = "plan-closed"
)

// Types lists them in the order of a plan's life.
var Types = []string{SpecApproved, PhaseComplete, PhaseClosed, PlanClosed}

// Journal is a view of the document; changes to its parts change the document.
type Journal struct {
	*store.Document
	Plan   *jsondoc.Object
	State  *jsondoc.Object
	Events []*Event

	meanings     *jsondoc.Object
	meaningAdded bool
}

// New is the journal of a plan to which nothing has happened.
func New(planID, specDir string) *Journal {
	state := jsondoc.New("approval", "PENDING", "phase_status", jsondoc.New(), "status", "IN_PROGRESS")
	plan := jsondoc.New("plan_id", planID, "spec_dir", specDir, "plan_dir", nil, "branch", nil, "state", state, "revision", 0)
	root := jsondoc.New("schema", 1, "plan", plan, "events", []any{})
	return &Journal{Document: &store.Document{Object: root, Source: &store.Source{}}, Plan: plan, State: state}
}

// Encode is the file's content.
func (j *Journal) Encode() string { return jsondoc.Pretty(j.Object) }

// PlanID is the name that the spec's and the plan's folders share.
func (j *Journal) PlanID() string { return j.Plan.Text("plan_id") }

// Revision is that of the newest event.
func (j *Journal) Revision() int { return j.Plan.Int("revision") }

// Approved reports whether the spec was approved.
func (j *Journal) Approved() bool { return j.State.Text("approval") == "APPROVED" }

// Closed reports whether the plan was closed.
func (j *Journal) Closed() bool { return j.State.Text("status") == "DONE" }

// Last is the newest event of a type that matches, or nil. A nil journal has none.
func (j *Journal) Last(eventType string, matches func(*Event) bool) *Event {
	if j != nil {
		for _, event := range slices.Backward(j.Events) {
			if event.Type() == eventType && (matches == nil || matches(event)) {
				return event
			}
		}
	}
	return nil
}

// Closing is the event that closed a phase, or nil.
func (j *Journal) Closing(phaseKey string) *Event {
	return j.Last(PhaseClosed, func(e *Event) bool { return e.PhaseKey == phaseKey })
}

// Completion is the newest event that took a phase's file to review, or nil.
func (j *Journal) Completion(phaseFile string) *Event {
	return j.Last(PhaseComplete, func(e *Event) bool { return e.Evidence() == phaseFile })
}

// Event finds an event by id.
func (j *Journal) Event(id string) *Event {
	for _, event := range j.Events {
		if event.ID() == id {
			return event
		}
	}
	return nil
}

// Undelivered lists the events that are still to be delivered, or stuck, in the
// order of delivery. Later events may need an approval, so a new one takes the
// place of the one that it supersedes.
func (j *Journal) Undelivered() []*Event {
	if j == nil {
		return nil
	}
	var queue []*Event
	places := map[string]int{}
	for _, event := range j.Events {
		place, inherited := places[event.ID()]
		if !inherited {
			place, queue = len(queue), append(queue, nil)
		}
		queue[place] = event
		if event.Status() == Superseded {
			places[event.Delivery().Text("superseded_by")] = place
		}
	}
	return slices.DeleteFunc(queue, (*Event).Settled)
}

// BelongsTo refuses a journal that was copied or moved to a folder of another name.
func (j *Journal) BelongsTo(planID string) error {
	if j.PlanID() == planID {
		return nil
	}
	return diag.Fail("LIFECYCLE_PLAN_MISMATCH", "this journal is that of %s, not %s", j.PlanID(), planID).
		At(j.Where(j.Plan, "plan_id")).
		Remedy("rename the folder back or, in a copy made for new work, delete the journal")
}

// Replay is the event that a draft repeats, or nil.
func (j *Journal) Replay(draft Draft) *Event {
	hash := draft.Hash(j.PlanID())
	same := func(e *Event) bool { return e.Text("payload_hash") == hash }
	switch draft.Type {
	case SpecApproved:
		// Going back to an earlier text is a new approval.
		if last := j.Last(SpecApproved, nil); last != nil && same(last) {
			return last
		}
		return nil
	case PhaseClosed:
		return j.Closing(draft.PhaseKey)
	case PlanClosed:
		return j.Last(PlanClosed, nil)
	}
	return j.Last(draft.Type, same)
}

// Admit refuses a new event that the plan's state does not allow.
func (j *Journal) Admit(draft Draft) error {
	if j.Closed() {
		return diag.Fail("LIFECYCLE_BAD_STATE", "the plan is closed, so no %s can follow", draft.Type).
			At(j.Where(j.State, "status")).
			Remedy("put further work in a new spec and plan")
	}
	return nil
}

// Append adds an event and applies it to the plan's state.
func (j *Journal) Append(draft Draft, occurredAt string) (*Event, error) {
	if err := j.Admit(draft); err != nil {
		return nil, err
	}
	revision := j.Revision() + 1
	event := &Event{PhaseKey: draft.PhaseKey, Object: jsondoc.New(
		"event_id", eventID(j.PlanID(), draft.Type, revision), "plan_id", j.PlanID(), "type", draft.Type, "revision", revision,
		"occurred_at", occurredAt, "artifact_refs", draft.references(), "payload_hash", draft.Hash(j.PlanID()),
		"proof_ref", nil, "proof_hash", nil, "delivery", jsondoc.New("status", Pending, "attempts", 0),
	)}
	if len(jsondoc.Compact(event.Object)) > maxEventBytes {
		return nil, diag.Fail("LIFECYCLE_EVENT_TOO_LARGE", "the event would pass the limit of 64 KiB").
			Remedy("name fewer artifacts")
	}
	switch draft.Type {
	case SpecApproved:
		j.State.Set("approval", "APPROVED")
		for _, earlier := range j.Undelivered() {
			if earlier.Type() == SpecApproved {
				earlier.Delivery().Set("status", Superseded, "next_attempt_at", nil,
					"manual_resolution", false, "superseded_by", event.ID())
			}
		}
	case PhaseComplete:
		j.State.EnsureChild("phase_status").Set(draft.PhaseKey, "COMPLETE")
	case PlanClosed:
		j.State.Set("status", "DONE")
	}
	j.Plan.Set("revision", revision).Merge(draft.Plan)
	if draft.Branches != nil {
		j.Set("schema", 2)
		j.Plan.EnsureChild("phase_branches").Merge(draft.Branches)
		j.Plan.EnsureChild("phases").Merge(draft.Phases)
	}
	j.Events = append(j.Events, event)
	j.Object.Append("events", event.Object)
	return event, nil
}

func eventID(planID, eventType string, revision int) string {
	return planID + ":" + eventType + ":r" + strconv.Itoa(revision)
}
