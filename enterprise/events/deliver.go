// Package events is the adapter: it makes GitHub show what a lifecycle event
// says. Every step looks before it writes, so any of them can be repeated, and
// lost records are found again on GitHub.
package events

import (
	"cmp"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/delivery"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
	"pocketto/enterprise/github"
	"pocketto/enterprise/setback"
)

// deliverer does the work on one event.
type deliverer struct {
	*locate.Site // the spec's folder
	journal      *journal.Journal
	event        *journal.Event
	meta         *jsondoc.Object
	hub          *github.Client
	notices      []delivery.Notice
}

func open(w *world.World, specDir string) (*deliverer, error) {
	site, j, err := locate.FindJournal(w, specDir)
	if err == nil {
		err = j.BelongsTo(site.ID())
	}
	if err != nil {
		return nil, err
	}
	if refusal := site.NeedGit(); refusal != nil {
		return nil, setback.Waiting(refusal)
	}
	d := &deliverer{Site: site, journal: j}
	return d, d.readMeta()
}

func (d *deliverer) connect() (err error) {
	d.hub, err = github.Connect(d.Git)
	return err
}

func (d *deliverer) notice(code, message string) {
	d.notices = append(d.notices, delivery.Notice{Code: code, Message: diag.Shorten(message, 250)})
}

// Deliver handles the event in a file, and returns the adapter protocol's response.
func Deliver(w *world.World, specDir, eventFile string) (string, error) {
	sent, err := store.ReadJSON(w, w.Abs(eventFile), "ADAPTER_EVENT_FILE_INVALID", "run `lifecycle drain`")
	if sent == nil {
		return "", cmp.Or[error](err, diag.Fail("ADAPTER_EVENT_FILE_INVALID", "there is no event file"))
	}
	id := sent.Text("event_id")
	d, err := open(w, specDir)
	if err != nil {
		return jsondoc.Compact(failure(id, nil, err, w.Show)), nil
	}
	made, err := d.handle(id)
	if err != nil {
		return jsondoc.Compact(failure(id, d.notices, err, w.Show)), nil
	}
	return jsondoc.Compact(succeeded{id, journal.Succeeded, d.notices, made.ref, made.hash}), nil
}

func (d *deliverer) handle(id string) (proof, error) {
	d.event = d.journal.Event(id)
	if d.event == nil {
		return proof{}, diag.Fail("LIFECYCLE_EVENT_NOT_FOUND", "the journal has no event %s", diag.Quoted(id)).
			Remedy("drain again")
	}
	if stored := d.storedProof(); stored.hash != "" {
		return stored, nil
	}
	switch d.event.Type() {
	case journal.SpecApproved:
		return d.specApproved()
	case journal.PhaseComplete:
		return d.phaseComplete()
	case journal.PhaseClosed:
		defer d.noticeIgnored(d.event.PhaseKey)
		return d.phaseClosed()
	}
	defer d.noticeIgnored("phase-1")
	return d.planClosed()
}
