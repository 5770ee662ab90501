package events

import (
	"slices"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/journal"
)

// proof is what Core keeps of a delivery. Its forms, and the order of the keys
// that are hashed, are pocketto-pi's.
type proof struct{ ref, hash string }

const (
	issueRef    = "meta:github_issue"
	tasklistRef = "meta:github_issue|marker:issue-tasklist"
	deferredRef = "deferred:phase-closed"
)

func hash(record *jsondoc.Object) string { return store.Hash(jsondoc.Compact(record)) }

// claim starts a record with what names the event.
func (d *deliverer) claim(pairs ...any) *jsondoc.Object {
	return jsondoc.New("event_id", d.event.ID(), "plan_id", d.journal.PlanID()).Set(pairs...)
}

// seal ends a record with its reference and its hash.
func seal(record *jsondoc.Object, ref string) proof {
	made := proof{ref, hash(record.Set("proof_ref", ref))}
	record.Set("proof_hash", made.hash)
	return made
}

func (d *deliverer) artifactRefs() []*jsondoc.Object {
	var refs []*jsondoc.Object
	for _, a := range d.event.Artifacts() {
		refs = append(refs, jsondoc.New("root", a.Root, "kind", a.Kind, "path", a.Path, "sha256", a.SHA256,
			"revision", a.Revision))
	}
	return refs
}

func (d *deliverer) issueProof(issue *jsondoc.Object) proof {
	owned := issue.Child("ownership")
	return proof{issueRef, hash(d.claim("repository", owned.Get("repository"), "issue_number", issue.Get("number"),
		"issue_url", issue.Get("url"), "spec_path", owned.Get("spec_path"), "identity", owned.Get("identity")))}
}

// storedProof is that of an earlier delivery of this event, if it is intact.
// Without one the event is simply handled again.
func (d *deliverer) storedProof() proof {
	if d.event.Revision() > d.meta.Child(watermarkKey).Int("last_applied_revision") {
		return proof{}
	}
	issue := d.meta.Child("github_issue")
	made := d.issueProof(issue)
	if d.event.Type() == journal.SpecApproved && made.hash == issue.Child("ownership").Text("proof_hash") {
		return made
	}
	records := []*jsondoc.Object{issue.Child("tasklist")}
	for _, key := range d.phaseKeys() {
		records = append(records, d.phaseMeta(key).Child("review").Child("proof"),
			d.phaseMeta(key).Child("stack").Child("proof"))
	}
	for _, record := range records {
		if record.Text("event_id") == d.event.ID() {
			hashed := (&jsondoc.Object{Members: slices.Clone(record.Members)}).Delete("proof_hash")
			if hash(hashed) == record.Text("proof_hash") {
				return proof{record.Text("proof_ref"), record.Text("proof_hash")}
			}
		}
	}
	return proof{}
}

func (d *deliverer) phaseKeys() []string {
	var keys []string
	if phases := d.meta.Child("phases"); phases != nil {
		for _, member := range phases.Members {
			keys = append(keys, member.Key)
		}
	}
	return keys
}
