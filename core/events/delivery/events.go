package delivery

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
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

func describe(text *diag.Text, event *journal.Event, reason string) {
	var details []string
	delivery := event.Delivery()
	if reason != "" {
		details = append(details, reason)
	}
	if failure := delivery.Child("error"); failure != nil {
		details = append(details, failure.Text("code")+": "+failure.Text("message"))
	}
	if next := delivery.Text("next_attempt_at"); next != "" {
		details = append(details, "next attempt from "+next)
	}
	if details == nil {
		text.Line("%s: %s", event.ID(), event.Status())
	} else {
		text.Line("%s: %s (%s)", event.ID(), event.Status(), strings.Join(details, "; "))
	}
}

// Status shows a journal's events and whether its adapter can run.
func Status(w *world.World, specDir string) (*diag.Report, error) {
	site, j, err := locate.FindJournal(w, specDir)
	if err != nil {
		return nil, err
	}
	applyReceipts(site, j)
	report := &diag.Report{}
	_, problem := trusted(site)
	adapter := jsondoc.New("registered", site.Registered(), "trusted", problem == nil, "code", nil)
	standing := "trusted"
	if problem != nil {
		adapter.Set("code", problem.Code)
		if standing = problem.Message; site.Registered() {
			report.Warnings.Add(problem.AsWarning())
		}
	}
	report.Text.Line("%s: %s, %s. Adapter: %s.", j.PlanID(), j.State.Text("approval"), j.State.Text("status"), standing)
	var events []*jsondoc.Object
	for _, event := range j.Events {
		events = append(events, event.Summary().Set("occurred_at", event.Get("occurred_at")).Merge(event.Delivery()))
		if describe(&report.Text, event, ""); event.Status() == journal.Terminal {
			report.Warnings.Add(stuck(site, j, event).AsWarning())
		}
	}
	report.Data = jsondoc.New("plan_id", j.PlanID(), "revision", j.Revision(), "state", j.State, "adapter", adapter, "undelivered", len(j.Undelivered()), "events", events)
	return report, nil
}

// Retry gives a failed event a new set of attempts, due at once.
func Retry(w *world.World, specDir, name string) (*diag.Report, error) {
	return resolve(w, specDir, name, journal.Pending, func(_ *locate.Site, event *journal.Event) error {
		event.Delivery().Set("status", journal.Pending, "attempts", 0, "error", nil, "next_attempt_at", nil, "manual_resolution", false)
		return nil
	})
}

// Skip gives an event up, so that later ones can be delivered.
func Skip(w *world.World, specDir, name, reason string) (*diag.Report, error) {
	return resolve(w, specDir, name, journal.Skipped, func(site *locate.Site, event *journal.Event) error {
		event.Delivery().Set("status", journal.Skipped, "next_attempt_at", nil, "manual_resolution", false).SetText("skip_reason", reason)
		return keepReceipt(site, event)
	})
}

func resolve(w *world.World, specDir, name, status string, change func(*locate.Site, *journal.Event) error) (*diag.Report, error) {
	site, _, err := locate.FindJournal(w, specDir)
	if err != nil {
		return nil, err
	}
	report := &diag.Report{}
	return report, emit.Commit(w, site.Dir, func(folder *store.Folder, j *journal.Journal) (*journal.Journal, error) {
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
			return nil, diag.Fail("LIFECYCLE_BAD_STATE", "%s is %s", event.ID(), event.Status()).Remedy("only an event that waits or has failed can be changed")
		case event.Status() == journal.Claimed && held:
			return nil, diag.Fail("LIFECYCLE_BAD_STATE", "a drain is delivering %s", event.ID()).In(site.Path(claimFile)).
				Remedy("repeat this when that drain has ended, or its lease has")
		default:
			err = change(site, event)
		}
		report.Data = event.Summary()
		describe(&report.Text, event, "")
		return j, err
	})
}
