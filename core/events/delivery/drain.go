package delivery

// A drain takes three steps for each event. Under the journal's lock it claims the
// event and counts the attempt. With the lock free it runs the adapter, which may
// take minutes. Under the lock again it stores the outcome, unless the event has
// moved on meanwhile. A crash at any point leaves a claim that lapses.

import (
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/emit"
	"pocketto/core/format/adapter"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

// drain is one pass over a journal.
type drain struct {
	*locate.Site
	adapter     *candidate
	unavailable *diag.Finding // why there is no adapter to start
	claimID     string        // the owner that our claim names
	result      Drained
}

// Drain hands each undelivered event to the adapter, oldest first, and stops
// at the first that does not succeed.
func Drain(w *world.World, specDir string) (*Drained, error) {
	site, j, err := locate.FindJournal(w, specDir)
	if err != nil {
		return nil, err
	}
	if err := j.BelongsTo(site.ID()); err != nil {
		return nil, err
	}
	d := &drain{Site: site}
	d.adapter, d.unavailable = trusted(site)
	for _, event := range j.Undelivered() {
		settled, err := d.deliver(event.ID())
		if err != nil {
			return nil, withDeliveries(err, d.result.Deliveries)
		}
		if !settled {
			break
		}
		d.result.delivered++
	}
	if err := emit.Commit(w, site.Dir, d.tidy); err != nil {
		return nil, withDeliveries(err, d.result.Deliveries)
	}
	d.result.PlanID, d.result.Revision = j.PlanID(), j.Revision()
	d.result.waiting = len(j.Undelivered()) - d.result.delivered
	return &d.result, nil
}

// withDeliveries keeps what a pass achieved before it failed.
func withDeliveries(err error, deliveries []Delivery) error {
	if deliveries == nil || world.Is(err, world.Aborted) {
		return err
	}
	findings := diag.Explain(err)
	findings.Lead().Details.Deliveries = deliveries
	return findings
}

// note adds an event's delivery to the result, and warns of what holds it, if anything does.
func (d *drain) note(event *journal.Event, delivery Delivery, why *diag.Finding) {
	delivery.EventID, delivery.Revision, delivery.Status = event.ID(), event.Revision(), event.Status()
	delivery.Deferred = event.Status() != journal.Succeeded
	delivery.stored = recordOf(event)
	switch {
	case why == nil:
	case why.Code == notRegistered:
		// Most projects want no adapter, so this is no warning.
		delivery.advice = why.Message + ", and " + why.Fix
	default:
		d.result.Warnings.Add(why.AsWarning())
	}
	d.result.Deliveries = append(d.result.Deliveries, delivery)
}

// deliver tries one event, and reports whether the next may follow.
func (d *drain) deliver(id string) (settled bool, err error) {
	var attempt *journal.Event
	defer d.W.Release(d.Path(claimFile))
	err = d.update(id, func(l locked) (save bool, err error) {
		recalled := applyReceipts(d.Site, l.journal) != nil
		settled = l.event.Settled()
		if settled {
			d.note(l.event, Delivery{Reason: SettledEarlier}, nil)
			return recalled, nil
		}
		if held, why := d.hold(l.journal, l.event, l.now); held != nil {
			d.note(l.event, *held, why)
			return recalled, nil
		}
		taken, err := d.claim(l)
		if err != nil {
			return false, err
		}
		if !taken {
			d.note(l.event, Delivery{Reason: ClaimHeld, LeaseExpiresAt: d.leaseEnd()}, nil)
			return recalled, nil
		}
		if begin(l.event) {
			attempt = l.event
		} else {
			d.note(l.event, Delivery{Error: recordOf(l.event).failure}, stuck(d.Site, l.journal, l.event))
		}
		return true, nil
	})
	if attempt == nil || err != nil {
		return settled, err
	}
	result, err := d.run(attempt)
	if err != nil {
		return false, err
	}
	return d.store(attempt, result)
}

// store keeps an attempt's result, unless another drain or the user has moved the event on.
func (d *drain) store(attempt *journal.Event, result adapter.Result) (settled bool, err error) {
	err = d.update(attempt.ID(), func(l locked) (save bool, err error) {
		event := l.event
		unmoved := event.Status() == journal.Claimed && recordOf(event).attempts == recordOf(attempt).attempts
		ours := unmoved && !d.claimTakenOver()
		firstSuccess := result.Status == journal.Succeeded && event.Status() != journal.Succeeded
		if !ours && !firstSuccess {
			settled = event.Settled()
			d.note(event, Delivery{Reason: ClaimHeld}, nil)
			return false, nil
		}
		finish(event, result, l.now)
		d.noteAttempt(l, result)
		settled = event.Settled()
		if settled {
			// The journal is what counts; a receipt that cannot be kept must not lose the success.
			_ = keepReceipt(d.Site, event)
		}
		return true, nil
	})
	return settled, err
}

func (d *drain) noteAttempt(l locked, result adapter.Result) {
	stored := recordOf(l.event)
	delivery := Delivery{Error: stored.failure, NextAttemptAt: stored.nextAttemptAt, Cause: result.Cause}
	for _, notice := range result.Notices {
		delivery.Notices = append(delivery.Notices, Notice{notice.Text("code"), notice.Text("message")})
	}
	var why *diag.Finding
	if stored.status == journal.Terminal {
		why = stuck(d.Site, l.journal, l.event)
	}
	d.note(l.event, delivery, why)
}

// locked is an event as it is now, while its journal's lock is held.
type locked struct {
	folder  *store.Folder
	journal *journal.Journal
	event   *journal.Event
	now     time.Time
}

// update changes one event under the journal's lock.
func (d *drain) update(id string, change func(locked) (save bool, err error)) error {
	return emit.Commit(d.W, d.Dir, func(folder *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		event, err := findEvent(d.Site, j, id)
		if err != nil {
			return nil, err
		}
		now, _, err := store.Clock(d.W)
		if err != nil {
			return nil, err
		}
		save, err := change(locked{folder, j, event, now})
		if !save || err != nil {
			return nil, err
		}
		return j, nil
	})
}

// tidy makes up for an earlier drain that was killed or failed.
func (d *drain) tidy(folder *store.Folder, j *journal.Journal) (*journal.Journal, error) {
	if j == nil {
		return nil, nil
	}
	keepMissingReceipts(d.Site, j)
	// Without a usable clock the claim goes by its age.
	now, _, _ := store.Clock(d.W)
	_, err := claimStands(d.Site, folder, j, now)
	return nil, err
}
