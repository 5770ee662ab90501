package emit

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

// EventSummary is an event as a command's result shows it.
type EventSummary struct {
	EventID  string `json:"event_id"`
	PlanID   string `json:"plan_id"`
	Type     string `json:"type"`
	Revision int    `json:"revision"`
	Status   string `json:"status"` // of its delivery
}

// Summarise is nil for no event.
func Summarise(event *journal.Event) *EventSummary {
	if event == nil {
		return nil
	}
	return &EventSummary{
		EventID:  event.ID(),
		PlanID:   event.Text("plan_id"),
		Type:     event.Type(),
		Revision: event.Revision(),
		Status:   event.Status(),
	}
}

// Dispatch says why a command delivered no event. None does: that is left to a drain.
type Dispatch struct {
	Attempted bool           `json:"attempted"`
	Deferred  bool           `json:"deferred"`
	Reason    DispatchReason `json:"reason"`
}

// DispatchReason is what a delivery waits for.
type DispatchReason string

// The reasons why an event was not delivered.
const (
	NoTransition      DispatchReason = "no-transition" // there is no event
	NoAdapter         DispatchReason = "no-adapter-registration"
	AdapterRegistered DispatchReason = "adapter-registered"
)

// DispatchOf says what an event, which may be nil, waits for.
func DispatchOf(site *locate.Site, event *journal.Event) Dispatch {
	switch {
	case event == nil:
		return Dispatch{Deferred: true, Reason: NoTransition}
	case site.Registered():
		return Dispatch{Deferred: true, Reason: AdapterRegistered}
	}
	return Dispatch{Deferred: true, Reason: NoAdapter}
}

// NextAction is a command that the caller should run afterwards.
type NextAction struct {
	Required bool   `json:"required"`
	Command  string `json:"command"`
	Reason   string `json:"reason"`

	advice string // the same for a person
}

// NextActions end a result, and its text.
type NextActions []NextAction

// AskForDrain is empty unless an adapter is registered and an event waits for it.
func AskForDrain(site *locate.Site, specDir string, j *journal.Journal) NextActions {
	waiting := slices.ContainsFunc(j.Undelivered(), (*journal.Event).Active)
	if !waiting || !site.Registered() {
		return nil
	}
	drain := site.Command("lifecycle", "drain") + " " + site.Quote(specDir)
	return NextActions{{
		Required: true,
		Command:  drain + " --json --contract 3",
		Reason:   "lifecycle events are waiting for the registered adapter",
		advice:   "Deliver the waiting events: " + drain,
	}}
}

// Print gives a line for each.
func (actions NextActions) Print(text *diag.Text) {
	for _, action := range actions {
		text.Line("%s", action.advice)
	}
}
