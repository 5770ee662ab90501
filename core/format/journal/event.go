package journal

import (
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

const maxEventBytes = 64 << 10

// The states of a delivery. The last two are ours.
const (
	Pending     = "pending"
	Claimed     = "claimed"
	Retryable   = "retryable"
	Reconciling = "reconciling"
	Succeeded   = "succeeded"
	Terminal    = "terminal"
	Superseded  = "superseded"
	Skipped     = "skipped"
)

// Event is one element of "events".
type Event struct {
	*jsondoc.Object
	PhaseKey string // of a phase-closed; it is hashed but not stored
}

// ID is <plan id>:<type>:r<revision>.
func (e *Event) ID() string { return e.Text("event_id") }

// Type is one of Types.
func (e *Event) Type() string { return e.Text("type") }

// Revision counts events of all types, from 1.
func (e *Event) Revision() int { return e.Int("revision") }

// Delivery is the event's delivery record.
func (e *Event) Delivery() *jsondoc.Object { return e.Child("delivery") }

// Status is that of its delivery.
func (e *Event) Status() string { return e.Delivery().Text("status") }

// Settled reports that later events need not wait for this one.
func (e *Event) Settled() bool {
	return e.Status() == Succeeded || e.Status() == Superseded || e.Status() == Skipped
}

// Active reports that a drain may try the event.
func (e *Event) Active() bool { return !e.Settled() && e.Status() != Terminal }

// Artifacts lists the files that the event vouches for.
func (e *Event) Artifacts() []Artifact {
	var artifacts []Artifact
	for _, ref := range e.Children("artifact_refs") {
		artifacts = append(artifacts, Artifact{
			ref.Text("root"), ref.Text("kind"), ref.Text("path"), ref.Text("sha256"), ref.Int("revision"),
		})
	}
	return artifacts
}

// HashOf is the hash of the event's first artifact of a kind; a nil event has none.
func (e *Event) HashOf(kind string) string {
	if e != nil {
		for _, artifact := range e.Artifacts() {
			if artifact.Kind == kind {
				return artifact.SHA256
			}
		}
	}
	return ""
}

// Evidence is the path of the event's first phase file.
func (e *Event) Evidence() string {
	for _, artifact := range e.Artifacts() {
		if artifact.Kind == PhaseEvidence {
			return strings.TrimPrefix(strings.ReplaceAll(artifact.Path, `\`, "/"), "./")
		}
	}
	return ""
}

// The kinds of artifact that we write.
const (
	SpecDocument     = "spec-doc"
	PhaseEvidence    = "phase-evidence"
	CloseoutSnapshot = "closeout-snapshot"
)

// Artifact is a file, relative to the spec's or the plan's folder, and its hash.
type Artifact struct {
	Root, Kind, Path, SHA256 string
	Revision                 int
}

// Draft is an event before it has a revision, with what it changes in the plan's record.
type Draft struct {
	Type      string
	Artifacts []Artifact
	PhaseKey  string

	Plan             *jsondoc.Object // members to set
	Branches, Phases *jsondoc.Object // of a stacked plan; merged into schema 2

	proofRef, proofHash any
}

func (d Draft) references() []*jsondoc.Object {
	references := make([]*jsondoc.Object, len(d.Artifacts))
	for i, a := range d.Artifacts {
		references[i] = jsondoc.New("root", a.Root, "kind", a.Kind, "path", a.Path, "sha256", a.SHA256, "revision", a.Revision)
	}
	return references
}

// Hash is the payload hash: that of compact JSON with sorted keys, and LF line
// ends in every string but a path.
func (d Draft) Hash(planID string) string {
	text := func(value any) any {
		if s, ok := value.(string); ok {
			return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
		}
		return value
	}
	references := make([]*jsondoc.Object, len(d.Artifacts))
	for i, a := range d.Artifacts {
		references[i] = jsondoc.New("kind", text(a.Kind), "path", a.Path, "revision", a.Revision, "root", a.Root, "sha256", a.SHA256)
	}
	payload := jsondoc.New("artifact_refs", references)
	if d.Type == PhaseClosed {
		payload.Set("phase_key", d.PhaseKey)
	}
	payload.Set("plan_id", planID, "proof_hash", text(d.proofHash), "proof_ref", text(d.proofRef), "type", d.Type)
	return store.Hash(jsondoc.Compact(payload))
}
