package events

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/journal"
	"pocketto/enterprise/setback"
)

const watermarkKey = "lifecycle_delivery"

func (d *deliverer) readMeta() error {
	file := d.Path(journal.MetaFile)
	if inside, err := store.ReallyWithin(d.W, d.Dir, file); err == nil && !inside {
		return setback.Waiting(diag.Fail("META_OUTSIDE_FOLDER", "this is a link to a file outside its folder").In(file).
			Remedy("put the file itself there"))
	}
	document, err := store.ReadJSON(d.W, file, "META_CORRUPT",
		"correct it, or delete it; the records are found again on GitHub")
	if err != nil {
		return setback.Waiting(diag.Explain(err).Lead())
	}
	d.meta = jsondoc.New("slug", nil, "github_issue", jsondoc.New(), "phases", jsondoc.New(), "external_tracker", nil)
	if document != nil {
		d.meta.Merge(document.Object)
	}
	// A copied folder would otherwise post to the issue of the plan that it was copied from.
	if other := d.meta.Child(watermarkKey).Text("plan_id"); other != "" && other != d.journal.PlanID() {
		return setback.Waiting(diag.Fail("META_OF_ANOTHER_PLAN", "these are the records of %s", diag.Quoted(other)).
			In(file).
			Remedy("delete the file; this plan's records are found again on GitHub"))
	}
	return nil
}

// record changes the file as it is now, under the folder's lock.
func (d *deliverer) record(change func(meta *jsondoc.Object)) error {
	folder, err := store.SpecGuard.Lock(d.W, d.Dir)
	if err != nil {
		return err
	}
	defer folder.Unlock()
	if err := d.readMeta(); err != nil {
		return err
	}
	before := jsondoc.Pretty(d.meta)
	change(d.meta)
	if jsondoc.Pretty(d.meta) == before {
		return nil
	}
	return folder.Write(journal.MetaFile, jsondoc.Pretty(d.meta))
}

// finish records an event's outcome and moves the watermark in one write. Core
// keeps events in order, and a skipped one leaves a gap, so only pocketto-pi reads the mark.
func (d *deliverer) finish(change func(meta *jsondoc.Object)) error {
	return d.record(func(meta *jsondoc.Object) {
		change(meta)
		applied := max(meta.Child(watermarkKey).Int("last_applied_revision"), d.event.Revision())
		meta.Set(watermarkKey, jsondoc.New("schema", 1, "plan_id", d.journal.PlanID(), "last_applied_revision", applied))
	})
}

func (d *deliverer) phaseMeta(key string) *jsondoc.Object { return d.meta.Child("phases").Child(key) }

func ensurePhase(meta *jsondoc.Object, key string) *jsondoc.Object {
	return meta.EnsureChild("phases").EnsureChild(key)
}
