package journal

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

const (
	corrupt  = "LIFECYCLE_CORRUPT"
	recovery = "recover the last good version from git " +
		"(in its folder, `git log -- lifecycle.json`, then `git checkout <commit> -- lifecycle.json`)"
	highestSchema = 2
)

// Decode is the journal in a file's bytes, verified.
func Decode(path, raw string) (*Journal, error) {
	document, err := store.DecodeJSON(path, raw, corrupt, recovery)
	if err != nil {
		return nil, err
	}
	plan := document.Child("plan")
	j := &Journal{Document: document, Plan: plan, State: plan.Child("state")}
	if err := j.checkSchema(); err != nil {
		return nil, err
	}
	if err := j.verify(); err != nil {
		return nil, err
	}
	return j, nil
}

func (j *Journal) checkSchema() error {
	schema := j.Int("schema")
	if 1 <= schema && schema <= highestSchema {
		return nil
	}
	refusal := diag.Fail("LIFECYCLE_SCHEMA_UNSUPPORTED", `"schema" must be the number 1 or 2`).
		At(j.Where(j.Object, "schema"))
	if schema > highestSchema {
		return refusal.Remedy("a later release wrote this journal; update Pocketto")
	}
	return refusal.Remedy(recovery)
}

func (j *Journal) fault(rule string, object *jsondoc.Object, key, what string) error {
	return diag.Fail(corrupt, "the journal is damaged: %q must be %s", key, what).Named(rule).At(j.Where(object, key)).
		Remedy(recovery)
}

func (j *Journal) verify() error {
	const shape = "journal-shape"
	switch {
	case j.State == nil:
		return j.fault(shape, j.Object, "plan", `an object with a "state"`)
	case !j.Approved() && j.State.Text("approval") != "PENDING":
		return j.fault(shape, j.State, "approval", "PENDING or APPROVED")
	case !j.Closed() && j.State.Text("status") != "IN_PROGRESS":
		return j.fault(shape, j.State, "status", "IN_PROGRESS or DONE")
	case j.State.Child("phase_status") == nil:
		return j.fault(shape, j.State, "phase_status", "an object")
	case !store.IsSlug(j.PlanID()):
		return j.fault(shape, j.Plan, "plan_id", "lower-case words joined by hyphens")
	case !j.IsList("events") || len(j.List("events")) != len(j.Children("events")):
		return j.fault(shape, j.Object, "events", "an array of objects")
	}
	newest := 0
	for _, object := range j.Children("events") {
		event := &Event{Object: object}
		attempts, counted := event.Delivery().Integer("attempts")
		switch {
		case !slices.Contains(Types, event.Type()):
			return j.fault(shape, object, "type", "one of "+strings.Join(Types, ", "))
		case event.Revision() <= newest:
			return j.fault("event-revision", object, "revision", "above that of the event before")
		case event.ID() != eventID(j.PlanID(), event.Type(), event.Revision()) || event.Text("plan_id") != j.PlanID():
			return j.fault(shape, object, "event_id", eventID(j.PlanID(), event.Type(), event.Revision()))
		case !counted || attempts < 0 || !hasKnownStatus(event):
			return j.fault(shape, object, "delivery", `an object with a known "status" and a count of "attempts"`)
		case !j.rehash(event):
			return j.fault("payload-hash", object, "payload_hash", "the hash of the event's payload")
		}
		newest, j.Events = event.Revision(), append(j.Events, event)
	}
	if revision, ok := j.Plan.Integer("revision"); !ok || revision != newest {
		return j.fault("event-revision", j.Plan, "revision", "that of the newest event")
	}
	return nil
}

// rehash verifies the payload hash, and so finds the phase of a phase-closed.
func (j *Journal) rehash(event *Event) bool {
	draft := Draft{
		Type:      event.Type(),
		Artifacts: event.Artifacts(),
		proofRef:  event.Get("proof_ref"),
		proofHash: event.Get("proof_hash"),
	}
	keys := []string{""}
	if draft.Type == PhaseClosed {
		keys = nil
		for _, artifact := range draft.Artifacts {
			if artifact.Kind == CloseoutSnapshot {
				keys = []string{strings.TrimSuffix(strings.TrimPrefix(path.Base(artifact.Path), "closeout-"), ".md")}
			}
		}
		if phases := j.State.Child("phase_status"); keys == nil {
			for _, member := range phases.Members[:min(len(phases.Members), 100)] {
				keys = append(keys, member.Key)
			}
		}
	}
	for _, key := range keys {
		draft.PhaseKey = key
		if draft.Hash(j.PlanID()) == event.Text("payload_hash") {
			event.PhaseKey = key
			return true
		}
	}
	return false
}

func hasKnownStatus(event *Event) bool {
	unsettled := []string{Pending, Claimed, Retryable, Reconciling, Terminal}
	return event.Settled() || slices.Contains(unsettled, event.Status())
}
