package delivery

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/emit"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

// findEvent takes an id, or a revision as "3" or "r3". With neither it is the first undelivered event.
func findEvent(site *locate.Site, j *journal.Journal, name string) (*journal.Event, error) {
	if j == nil {
		return nil, locate.NoJournalHere(site)
	}
	if queue := j.Undelivered(); name == "" && len(queue) > 0 {
		return queue[0], nil
	}
	for _, event := range j.Events {
		if event.ID() == name || strconv.Itoa(event.Revision()) == strings.TrimPrefix(name, "r") {
			return event, nil
		}
	}
	refusal := diag.Fail("LIFECYCLE_EVENT_NOT_FOUND", "the journal has no event %s", diag.Quoted(name))
	if name == "" {
		refusal.Message = "no event is waiting"
	}
	return nil, refusal.In(j.Source.Path).Remedy("list them: %s", site.Command("lifecycle", "status", site.Arg()))
}

// Resolved is the result of `lifecycle retry` and `lifecycle skip`.
type Resolved struct {
	diag.Outcome
	emit.EventSummary

	stored record
}

// Print gives the event's line.
func (r *Resolved) Print(text *diag.Text) { r.stored.print(text, "") }

// Retry gives a failed event a new set of attempts, due at once.
func Retry(w *world.World, specDir, name string) (*Resolved, error) {
	return resolve(w, specDir, name, journal.Pending, func(_ *locate.Site, event *journal.Event) error {
		restart(event, journal.Pending, 0)
		return nil
	})
}

// Skip gives an event up, so that later ones can be delivered.
func Skip(w *world.World, specDir, name, reason string) (*Resolved, error) {
	return resolve(w, specDir, name, journal.Skipped, func(site *locate.Site, event *journal.Event) error {
		event.Delivery().Set("status", journal.Skipped, "next_attempt_at", nil, "manual_resolution", false)
		event.Delivery().SetText("skip_reason", reason)
		return keepReceipt(site, event)
	})
}

type eventChange func(*locate.Site, *journal.Event) error

// resolve brings an event to a status. One that has it already is left alone.
func resolve(w *world.World, specDir, name, status string, change eventChange) (*Resolved, error) {
	site, _, err := locate.FindJournal(w, specDir)
	if err != nil {
		return nil, err
	}
	result := &Resolved{}
	return result, emit.Commit(w, site.Dir, func(folder *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		recalled := applyReceipts(site, j)
		event, err := findEvent(site, j, name)
		if err != nil {
			return nil, err
		}
		now, _, err := store.Clock(w)
		if err != nil {
			return nil, err
		}
		held, err := claimStands(site, folder, j, now)
		switch {
		case err != nil:
			return nil, err
		case event.Status() == status:
			if recalled == nil {
				j = nil
			}
		case event.Settled():
			return nil, diag.Fail("LIFECYCLE_BAD_STATE", "%s is %s", event.ID(), event.Status()).
				Remedy("only an event that waits or has failed can be changed")
		case event.Status() == journal.Claimed && held:
			return nil, diag.Fail("LIFECYCLE_BAD_STATE", "a drain is delivering %s", event.ID()).In(site.Path(claimFile)).
				Remedy("repeat this when that drain has ended, or its lease has")
		default:
			err = change(site, event)
		}
		result.EventSummary, result.stored = *emit.Summarise(event), recordOf(event)
		return j, err
	})
}
