package delivery

import (
	"time"

	"pocketto/core/diag"
	"pocketto/core/journal"
	"pocketto/core/jsondoc"
	"pocketto/core/store"
	"pocketto/core/world"
)

// claimFile lets one drain at a time run the adapter, while the journal's lock is free.
const claimFile = ".lifecycle.lock"

const (
	shortestLease = time.Minute
	leaseMargin   = 30 * time.Second
	longestLease  = 10*time.Minute + leaseMargin
)

// claim takes the plan's claim for an event, unless another drain holds it. The caller holds the lock.
func (d *drain) claim(folder *store.Folder, j *journal.Journal, event *journal.Event, now time.Time) (taken bool, err error) {
	file := d.Path(claimFile)
	if record, found := store.ReadRecord(d.W, file); found {
		if !d.expired(record, folder.Owner, j, now) {
			return false, nil
		}
		err = d.W.Remove(file)
	}
	lease := max(shortestLease, d.adapter.Timeout+leaseMargin)
	record := jsondoc.New("plan_id", j.PlanID(), "event_id", event.ID()).Merge(folder.Owner.Record()).
		Set("claimed_at", store.Timestamp(now), "lease_expires_at", store.Timestamp(now.Add(lease)))
	if err == nil {
		err = d.W.Claim(file, folder.Temporary(), jsondoc.Compact(record)+"\n")
	}
	if err != nil && !world.Is(err, world.Exists) {
		return false, diag.Fail("LIFECYCLE_CLAIM_FAILED", "cannot claim the event: %v", err).In(file).Because(err).Remedy("%s", store.WriteRemedy(err))
	}
	return err == nil, nil
}

func (d *drain) expired(record *jsondoc.Object, me store.Owner, j *journal.Journal, now time.Time) bool {
	// A killed drain's adapter may still be running, so its lease stands while its event is claimed.
	if owner, ok := store.OwnerOf(record); ok && owner.Host != "" && owner.Dead(d.W, me) {
		if event := j.Event(record.Text("event_id")); event == nil || event.Status() != journal.Claimed {
			return true
		}
	}
	if expiry, ok := store.ParseTimestamp(record.Text("lease_expires_at")); ok && expiry.Sub(now) <= longestLease {
		return !expiry.After(now)
	}
	info, _ := d.W.Stat(d.Path(claimFile))
	clock, _ := d.W.Now()
	return clock.Sub(info.Modified) > shortestLease
}
