package delivery

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/events/emit"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

// JournalStatus is the result of `lifecycle status`.
type JournalStatus struct {
	diag.Outcome
	PlanID      string          `json:"plan_id"`
	Revision    int             `json:"revision"`
	State       *jsondoc.Object `json:"state"`
	Adapter     AdapterStatus   `json:"adapter"`
	Undelivered int             `json:"undelivered"`
	Events      []EventStatus   `json:"events"`
}

// AdapterStatus says whether the project's adapter can run.
type AdapterStatus struct {
	Registered bool   `json:"registered"`
	Trusted    bool   `json:"trusted"`
	Code       string `json:"code" empty:"null"`

	standing string // the same in words
}

// EventStatus is an event, with all that the journal keeps of its delivery.
type EventStatus struct {
	emit.EventSummary
	OccurredAt string `json:"occurred_at" empty:"null"`
	*jsondoc.Object

	stored record
}

// Print gives a line to the plan, and one to each event.
func (s *JournalStatus) Print(text *diag.Text) {
	text.Line("%s: %s, %s. Adapter: %s.", s.PlanID, s.State.Text("approval"), s.State.Text("status"), s.Adapter.standing)
	for _, event := range s.Events {
		event.stored.print(text, "")
	}
}

// Status shows a journal's events and whether its adapter can run.
func Status(w *world.World, specDir string) (*JournalStatus, error) {
	site, j, err := locate.FindJournal(w, specDir)
	if err != nil {
		return nil, err
	}
	applyReceipts(site, j)
	result := &JournalStatus{PlanID: j.PlanID(), Revision: j.Revision(), State: j.State, Undelivered: len(j.Undelivered())}
	problem := Obstacle(site)
	result.Adapter = AdapterStatus{Registered: site.Registered(), Trusted: problem == nil, standing: "trusted"}
	if problem != nil {
		result.Adapter.Code, result.Adapter.standing = problem.Code, problem.Message
		if result.Adapter.Registered {
			result.Warnings.Add(problem.AsWarning())
		}
	}
	for _, event := range j.Events {
		status := EventStatus{*emit.Summarise(event), event.Text("occurred_at"), event.Delivery(), recordOf(event)}
		result.Events = append(result.Events, status)
		if event.Status() == journal.Terminal {
			result.Warnings.Add(stuck(site, j, event).AsWarning())
		}
	}
	return result, nil
}
