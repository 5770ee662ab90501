package delivery

import (
	"cmp"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/format/journal"
	"pocketto/core/model/checkout"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Obstacle says why the project's adapter would not be started, or is nil.
func Obstacle(site *locate.Site) *diag.Finding {
	_, problem := trusted(site)
	return problem
}

// hold says why an event cannot be tried now: as its delivery, and as a finding if the user can act.
// The delivery is nil when nothing holds the event.
func (d *drain) hold(j *journal.Journal, event *journal.Event, now time.Time) (*Delivery, *diag.Finding) {
	stored := recordOf(event)
	switch gate.Deliver(j, event, d.circumstances(j, event, now)) {
	case gate.NotHeld:
	case gate.HeldForGood:
		return &Delivery{Reason: FailedForGood, Error: stored.failure}, stuck(d.Site, j, event)
	case gate.HeldByGap:
		return &Delivery{BlockedByGap: true}, d.noteGap(j, event)
	case gate.HeldByBackoff:
		return &Delivery{Reason: RetryBackoff, Error: stored.failure, NextAttemptAt: stored.nextAttemptAt}, nil
	case gate.HeldWithoutAdapter:
		return heldBy(AdapterUnavailable, d.unavailable)
	case gate.HeldAsUnsupported:
		why := diag.Fail("ADAPTER_EVENT_UNSUPPORTED", "the adapter does not take %s", event.Type()).In(d.adapter.Source.Path).
			Remedy(`add it to "events", or: %s`, d.Command("lifecycle", "skip", d.Arg(), event.ID()))
		return heldBy(AdapterUnavailable, why)
	case gate.HeldByHandoff:
		why := diag.Fail("HANDOFF_UNFINISHED", "the handoff of %s has not run to its end", event.PhaseKey).
			Remedy("repeat `log handoff`")
		return heldBy(HandoffUnfinished, why)
	}
	return nil, nil
}

func heldBy(reason Reason, why *diag.Finding) (*Delivery, *diag.Finding) {
	return &Delivery{Reason: reason, Error: &Failure{Code: why.Code, Retryable: true, Message: why.Message}}, why
}

func (d *drain) noteGap(j *journal.Journal, blocked *journal.Event) *diag.Finding {
	const advice = "recover the missing event from git's history of lifecycle.json"
	missing := 0
	for i, event := range j.Events {
		if event.Revision() != i+1 {
			missing = i + 1
			break
		}
	}
	d.result.Gaps = append(d.result.Gaps, Gap{j.PlanID(), blocked.Revision(), missing, advice})
	return diag.Fail("LIFECYCLE_REVISION_GAP", "the journal lacks revision %d", missing).In(j.Source.Path).Remedy(advice)
}

func stuck(site *locate.Site, j *journal.Journal, event *journal.Event) *diag.Finding {
	code := cmp.Or(recordOf(event).failure, &Failure{}).Code
	artifacts := event.Artifacts()
	first := "once the cause is removed"
	if code == "STALE_ARTIFACT" && event.Type() == journal.SpecApproved && artifacts != nil {
		first = "restore the approved text, and then"
		// A closed plan takes no further approval.
		if !j.Closed() {
			approve := site.Command("approve", site.W.Show(site.Path(artifacts[0].Path)))
			first = "approve the spec as it is now: " + approve + "\nor " + first
		}
	}
	retry := site.Command("lifecycle", "retry", site.Arg(), event.ID())
	skip := site.Command("lifecycle", "skip", site.Arg(), event.ID())
	return diag.Fail("LIFECYCLE_EVENT_TERMINAL", "%s has failed for good (%s), and later events wait for it", event.ID(), code).
		Remedy("%s: %s\nor give it up: %s", first, retry, skip)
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
