// Package events is the adapter: it makes GitHub show what a lifecycle event
// says. Every step looks before it writes, so any of them can be repeated, and
// lost records are found again on GitHub.
package events

import (
	"cmp"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/secret"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
	"pocketto/enterprise/github"
	"pocketto/enterprise/setback"
)

// delivery is the work on one event.
type delivery struct {
	*locate.Site // the spec's folder
	journal      *journal.Journal
	event        *journal.Event
	meta         *jsondoc.Object
	hub          *github.Client
	notices      []*jsondoc.Object
}

func open(w *world.World, specDir string) (*delivery, error) {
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
	d := &delivery{Site: site, journal: j}
	return d, d.readMeta()
}

func (d *delivery) connect() (err error) {
	d.hub, err = github.Connect(d.Git)
	return err
}

func (d *delivery) notice(code, message string) {
	d.notices = append(d.notices, jsondoc.New("code", code, "message", diag.Shorten(message, 250)))
}

// Deliver handles the event in a file, and returns the adapter protocol's response.
func Deliver(w *world.World, specDir, eventFile string) (string, error) {
	sent, err := store.ReadJSON(w, w.Abs(eventFile), "ADAPTER_EVENT_FILE_INVALID", "run `lifecycle drain`")
	if sent == nil {
		return "", cmp.Or[error](err, diag.Fail("ADAPTER_EVENT_FILE_INVALID", "there is no event file"))
	}
	response := jsondoc.New("event_id", sent.Text("event_id"), "status", journal.Succeeded)
	var made proof
	d, err := open(w, specDir)
	if err == nil {
		made, err = d.handle(sent.Text("event_id"))
		response.Set("notices", d.notices)
	}
	if err != nil {
		return jsondoc.Compact(failed(response, diag.Explain(err).Lead(), w.Show)), nil
	}
	return jsondoc.Compact(response.Set("proof_ref", jsondoc.OrNull(made.ref), "proof_hash", jsondoc.OrNull(made.hash))), nil
}

func failed(response *jsondoc.Object, why *diag.Finding, show diag.Shower) *jsondoc.Object {
	wait, final := setback.Of(why)
	if response.Set("status", journal.Retryable); final {
		response.Set("status", journal.Terminal)
	} else if wait > 0 {
		response.Set("wait_ms", wait)
	}
	message := strings.TrimSuffix(why.Label(show)+why.Message+". Fix: "+why.Fix, ". Fix: ")
	return response.Set("error", jsondoc.New("code", why.Code, "retryable", !final, "message", secret.Redact(message)))
}

func (d *delivery) handle(id string) (made proof, err error) {
	if d.event = d.journal.Event(id); d.event == nil {
		return made, diag.Fail("LIFECYCLE_EVENT_NOT_FOUND", "the journal has no event %s", diag.Quoted(id)).Remedy("drain again")
	}
	if made = d.storedProof(); made.hash != "" {
		return made, nil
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
