package delivery

import (
	"slices"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/emit"
	"pocketto/core/format/adapter"
	"pocketto/core/format/journal"
	"pocketto/core/model/checkout"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// drain is one pass over a journal.
type drain struct {
	*locate.Site
	adapter     *candidate
	unavailable *diag.Finding // why there is no adapter to start
	claimID     string        // the owner that our claim names
	deliveries  []*jsondoc.Object
	gaps        []*jsondoc.Object
	report      diag.Report
}

// Drain hands each undelivered event to the adapter, oldest first, and stops
// at the first that does not succeed.
func Drain(w *world.World, specDir string) (*diag.Report, error) {
	site, j, err := locate.FindJournal(w, specDir)
	if err != nil {
		return nil, err
	}
	if err := j.BelongsTo(site.ID()); err != nil {
		return nil, err
	}
	d := &drain{Site: site}
	d.adapter, d.unavailable = trusted(site)
	delivered := 0
	for _, event := range j.Undelivered() {
		settled, err := d.deliver(event.ID())
		if err != nil {
			return nil, withDeliveries(err, d.deliveries)
		}
		if !settled {
			break
		}
		delivered++
	}
	if err := emit.Commit(w, site.Dir, d.tidy); err != nil {
		return nil, withDeliveries(err, d.deliveries)
	}
	d.report.Text.Line("%s delivered, %d waiting.", diag.Count(delivered, "event"), len(j.Undelivered())-delivered)
	d.report.Data = jsondoc.New("plan_id", j.PlanID(), "revision", j.Revision(), "deliveries", d.deliveries, "gaps", d.gaps)
	return &d.report, nil
}

// withDeliveries keeps what a pass achieved before it failed.
func withDeliveries(err error, deliveries []*jsondoc.Object) error {
	if deliveries == nil || world.Is(err, world.Aborted) {
		return err
	}
	findings := diag.Explain(err)
	findings.Lead().With("deliveries", deliveries)
	return findings
}

// obstacle says why an event cannot be tried now, as the keys of its entry, or is nil.
func (d *drain) obstacle(j *journal.Journal, event *journal.Event, now time.Time) (*jsondoc.Object, *diag.Finding) {
	delivery := event.Delivery()
	hold := func(reason string, why *diag.Finding) (*jsondoc.Object, *diag.Finding) {
		return jsondoc.New("reason", reason, "error", jsondoc.New("code", why.Code, "retryable", true, "message", why.Message)), why
	}
	switch gate.Deliver(j, event, d.circumstances(j, event, now)) {
	case gate.NotHeld:
	case gate.HeldForGood:
		return jsondoc.New("reason", "terminal", "error", delivery.Get("error")), stuck(d.Site, j, event)
	case gate.HeldByGap:
		missing := 1 + slices.IndexFunc(j.Events, func(e *journal.Event) bool { return e.Revision() != slices.Index(j.Events, e)+1 })
		const advice = "recover the missing event from git's history of lifecycle.json"
		d.gaps = append(d.gaps, jsondoc.New("plan_id", j.PlanID(), "blocked_revision", event.Revision(), "missing_predecessor", missing, "next_step", advice))
		return jsondoc.New("blocked_by_gap", true), diag.Fail("LIFECYCLE_REVISION_GAP", "the journal lacks revision %d", missing).In(j.Source.Path).Remedy(advice)
	case gate.HeldByBackoff:
		return jsondoc.New("reason", "retry-backoff", "next_attempt_at", delivery.Get("next_attempt_at"), "error", delivery.Get("error")), nil
	case gate.HeldWithoutAdapter:
		return hold("adapter-unavailable", d.unavailable)
	case gate.HeldAsUnsupported:
		return hold("adapter-unavailable", diag.Fail("ADAPTER_EVENT_UNSUPPORTED", "the adapter does not take %s", event.Type()).In(d.adapter.Source.Path).
			Remedy(`add it to "events", or: %s`, d.Command("lifecycle", "skip", d.Arg(), event.ID())))
	case gate.HeldByHandoff:
		return hold("handoff-unfinished", diag.Fail("HANDOFF_UNFINISHED", "the handoff of %s has not run to its end", event.PhaseKey).Remedy("repeat `log handoff`"))
	}
	return nil, nil
}

func stuck(site *locate.Site, j *journal.Journal, event *journal.Event) *diag.Finding {
	code := event.Delivery().Child("error").Text("code")
	first := "once the cause is removed"
	if artifacts := event.Artifacts(); code == "STALE_ARTIFACT" && event.Type() == journal.SpecApproved && artifacts != nil {
		// A closed plan takes no further approval.
		if first = "restore the approved text, and then"; !j.Closed() {
			first = "approve the spec as it is now: " + site.Command("approve", site.W.Show(site.Path(artifacts[0].Path))) + "\nor " + first
		}
	}
	return diag.Fail("LIFECYCLE_EVENT_TERMINAL", "%s has failed for good (%s), and later events wait for it", event.ID(), code).
		Remedy("%s: %s\nor give it up: %s", first,
			site.Command("lifecycle", "retry", site.Arg(), event.ID()), site.Command("lifecycle", "skip", site.Arg(), event.ID()))
}

// Stuck warns of an event that has failed for good, or is nil.
func Stuck(site *locate.Site, j *journal.Journal) *diag.Finding {
	for _, event := range j.Undelivered() {
		if event.Status() == journal.Terminal {
			return stuck(site, j, event).AsWarning()
		}
	}
	return nil
}

// Circumstances reads what the delivery of the oldest waiting event is judged by.
func Circumstances(site *locate.Site, j *journal.Journal) snapshot.Delivery {
	waiting := j.Undelivered()
	now, _, err := store.Clock(site.W)
	if len(waiting) == 0 || !site.Registered() || err != nil {
		return snapshot.Delivery{}
	}
	d := &drain{Site: site}
	d.adapter, d.unavailable = trusted(site)
	return d.circumstances(j, waiting[0], now)
}

func (d *drain) circumstances(j *journal.Journal, event *journal.Event, now time.Time) snapshot.Delivery {
	delivery := snapshot.Delivery{Now: now, HasAdapter: d.unavailable == nil}
	if !delivery.HasAdapter {
		return delivery
	}
	delivery.Takes = d.adapter.Events
	if event.Type() == journal.PhaseClosed && d.Git != nil {
		marker, err := d.W.Stat(checkout.HandoffMarker(d.Git, j.PlanID(), event.PhaseKey))
		delivery.HandoffRunning = marker.Exists() || err != nil
	}
	return delivery
}

func (d *drain) record(event *journal.Event, extra *jsondoc.Object) {
	entry := jsondoc.New("event_id", event.ID(), "revision", event.Revision(), "status", event.Status(), "deferred", event.Status() != journal.Succeeded).Merge(extra)
	for _, key := range []string{"error", "next_attempt_at"} {
		if entry.Get(key) == nil {
			entry.Delete(key)
		}
	}
	d.deliveries = append(d.deliveries, entry)
	describe(&d.report.Text, event, entry.Text("reason"))
	if end := entry.Text("lease_expires_at"); end != "" {
		d.report.Text.Line("  another drain holds it, until %s at the latest", end)
	}
	if cause := entry.Text("cause"); cause != "" {
		d.report.Text.Line("  cause: %s", cause)
	}
	for _, notice := range entry.Children("notices") {
		d.report.Text.Line("  %s: %s", notice.Text("code"), notice.Text("message"))
	}
}

// deliver tries one event, and reports whether the next may follow.
func (d *drain) deliver(id string) (settled bool, err error) {
	var attempt *journal.Event
	defer d.W.Release(d.Path(claimFile))
	err = d.update(id, func(folder *store.Folder, j *journal.Journal, event *journal.Event, now time.Time) (save bool, err error) {
		save = applyReceipts(d.Site, j) != nil
		if settled = event.Settled(); settled {
			d.record(event, jsondoc.New("reason", "settled-earlier"))
			return save, nil
		}
		extra, why := d.obstacle(j, event, now)
		if extra == nil {
			taken, err := d.claim(folder, j, event, now)
			if err != nil {
				return false, err
			}
			if taken && begin(event) {
				attempt = event
				return true, nil
			}
			if extra = jsondoc.New("reason", "claim-held").SetText("lease_expires_at", d.leaseEnd()); taken {
				extra, why, save = jsondoc.New("error", event.Delivery().Get("error")), stuck(d.Site, j, event), true
			}
		}
		if d.record(event, extra); why != nil && why.Code == "ADAPTER_NOT_REGISTERED" {
			// Most projects want none, so this is no warning.
			d.report.Text.Line("  %s, and %s", why.Message, why.Fix)
		} else if why != nil {
			d.report.Warnings.Add(why.AsWarning())
		}
		return save, nil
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
	err = d.update(attempt.ID(), func(_ *store.Folder, j *journal.Journal, event *journal.Event, now time.Time) (bool, error) {
		ours := event.Status() == journal.Claimed && event.Delivery().Int("attempts") == attempt.Delivery().Int("attempts") && !d.claimTakenOver()
		if !ours && (result.Status != journal.Succeeded || event.Status() == journal.Succeeded) {
			settled = event.Settled()
			d.record(event, jsondoc.New("reason", "claim-held"))
			return false, nil
		}
		finish(event, result, now)
		extra := jsondoc.New("error", event.Delivery().Get("error"), "next_attempt_at", event.Delivery().Get("next_attempt_at")).SetText("cause", result.Cause)
		if result.Notices != nil {
			extra.Set("notices", result.Notices)
		}
		if d.record(event, extra); event.Status() == journal.Terminal {
			d.report.Warnings.Add(stuck(d.Site, j, event).AsWarning())
		}
		if settled = event.Settled(); settled {
			// The journal is what counts; a receipt that cannot be kept must not lose the success.
			_ = keepReceipt(d.Site, event)
		}
		return true, nil
	})
	return settled, err
}

// update changes one event under the journal's lock.
func (d *drain) update(id string, change func(*store.Folder, *journal.Journal, *journal.Event, time.Time) (save bool, err error)) error {
	return emit.Commit(d.W, d.Dir, func(folder *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		event, err := findEvent(d.Site, j, id)
		if err != nil {
			return nil, err
		}
		now, _, err := store.Clock(d.W)
		if err != nil {
			return nil, err
		}
		if save, err := change(folder, j, event, now); !save || err != nil {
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
