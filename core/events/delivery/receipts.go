package delivery

import (
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

// The journal is a tracked file, so checking out an older branch brings
// delivered events back as pending. A receipt in git's own folder remembers them.

func receiptPath(site *locate.Site, event *journal.Event) string {
	key := site.FromTop(site.Dir) + "\n" + event.ID() + "\n" + event.Text("payload_hash") + "\n" + event.Text("occurred_at")
	return site.Git.Private("delivered", store.Hash(key)+".json")
}

func keepReceipt(site *locate.Site, event *journal.Event) error {
	if site.Git == nil {
		return nil
	}
	return store.WritePrivate(site.W, receiptPath(site, event), jsondoc.Pretty(event.Delivery()))
}

// keepMissingReceipts covers a receipt that could not be written, and events delivered from another clone.
func keepMissingReceipts(site *locate.Site, j *journal.Journal) {
	for _, event := range j.Events {
		if site.Git != nil && settles(event.Delivery()) {
			if receipt, err := site.W.Stat(receiptPath(site, event)); !receipt.Exists() && err == nil {
				_ = keepReceipt(site, event)
			}
		}
	}
}

// settles keeps a damaged receipt out of the journal.
func settles(delivery *jsondoc.Object) bool {
	attempts, counted := delivery.Integer("attempts")
	return counted && attempts >= 0 && (delivery.Text("status") == journal.Succeeded || delivery.Text("status") == journal.Skipped)
}

// applyReceipts settles the events that were settled on another branch, and returns them.
func applyReceipts(site *locate.Site, j *journal.Journal) (settled []*journal.Event) {
	if site.Git == nil {
		return nil
	}
	for _, event := range j.Undelivered() {
		if receipt, _ := store.ReadJSON(site.W, receiptPath(site, event), "", ""); receipt != nil && settles(receipt.Object) {
			event.Set("delivery", receipt.Object)
			settled = append(settled, event)
		}
	}
	return settled
}
