package delivery

import (
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/adapter"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

// claimFile lets one drain at a time run the adapter, while the journal's lock is free.
const claimFile = ".lifecycle.lock"

// inProcessKey marks the claim of an adapter that runs inside its drain, and so ends with it.
const inProcessKey = "adapter_in_process"

const (
	shortestLease = time.Minute
	leaseMargin   = 30 * time.Second
	longestLease  = 10*time.Minute + leaseMargin
)

// claim takes the plan's claim for an event, unless another drain holds it.
func (d *drain) claim(l locked) (taken bool, err error) {
	held, err := claimStands(d.Site, l.folder, l.journal, l.now)
	if held {
		return false, nil
	}
	lease := max(shortestLease, d.adapter.Timeout+leaseMargin)
	record := jsondoc.New("plan_id", l.journal.PlanID(), "event_id", l.event.ID()).Merge(l.folder.Owner.Record()).
		Set("claimed_at", store.Timestamp(l.now), "lease_expires_at", store.Timestamp(l.now.Add(lease)))
	if adapter.IsEnterprise(d.adapter.argv) {
		record.Set(inProcessKey, true)
	}
	d.claimID = l.folder.Owner.ID
	if err == nil {
		err = d.W.Claim(d.Path(claimFile), l.folder.Temporary(), jsondoc.Compact(record)+"\n")
	}
	if err != nil && !world.Is(err, world.Exists) {
		return false, diag.Fail("LIFECYCLE_CLAIM_FAILED", "cannot claim the event: %v", err).In(d.Path(claimFile)).
			Because(err).Remedy("%s", store.WriteRemedy(err))
	}
	return err == nil, nil
}

// claimTakenOver reports that our lease ran out and another drain holds the claim.
func (d *drain) claimTakenOver() bool {
	record, _ := store.ReadRecord(d.W, d.Path(claimFile))
	return record != nil && record.Text("owner_id") != d.claimID
}

// claimStands reports whether a drain holds the claim, and removes one that has expired.
func claimStands(site *locate.Site, folder *store.Folder, j *journal.Journal, now time.Time) (bool, error) {
	file := site.Path(claimFile)
	record, found := store.ReadRecord(site.W, file)
	if !found {
		return false, nil
	}
	owner, named := store.OwnerOf(record)
	orphaned := named && owner.Host != "" && owner.Dead(site.W, folder.Owner)
	switch over, err := expired(site, record, orphaned, j, now); {
	case err != nil:
		return false, err
	case over:
		return false, site.W.Remove(file)
	case orphaned && record.Bool(inProcessKey):
		return true, shortenLease(site, folder, record, now)
	}
	return true, nil
}

// shortenLease leaves only the margin, in which a request that the dead adapter had started can land.
func shortenLease(site *locate.Site, folder *store.Folder, record *jsondoc.Object, now time.Time) error {
	expiry, _ := store.ParseTimestamp(record.Text("lease_expires_at"))
	if now.IsZero() || expiry.Sub(now) <= leaseMargin {
		return nil
	}
	record.Set("lease_expires_at", store.Timestamp(now.Add(leaseMargin)))
	return site.W.Replace(site.Path(claimFile), folder.Temporary(), jsondoc.Compact(record)+"\n", world.PrivateFile, true)
}

// leaseEnd is when the standing claim lapses, or empty.
func (d *drain) leaseEnd() string {
	record, _ := store.ReadRecord(d.W, d.Path(claimFile))
	return record.Text("lease_expires_at")
}

func expired(site *locate.Site, record *jsondoc.Object, orphaned bool, j *journal.Journal, now time.Time) (bool, error) {
	// A killed drain's adapter may still be running, so its lease stands while its event is claimed.
	if event := j.Event(record.Text("event_id")); orphaned && (event == nil || event.Status() != journal.Claimed) {
		return true, nil
	}
	if expiry, ok := store.ParseTimestamp(record.Text("lease_expires_at")); ok && expiry.Sub(now) <= longestLease {
		return !expiry.After(now), nil
	}
	// It may be another user's, which we cannot read, so it gets the longest lease.
	info, err := site.W.Stat(site.Path(claimFile))
	if err != nil {
		return false, err
	}
	clock, err := site.W.Now()
	return clock.Sub(info.Modified) > longestLease, err
}
