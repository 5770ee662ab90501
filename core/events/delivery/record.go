package delivery

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/format/journal"
)

// Failure is why an event was not delivered.
type Failure struct {
	Code      string `json:"code"`
	Retryable bool   `json:"retryable"`
	Message   string `json:"message"`
	Attempts  int    `json:"attempts,omitempty"`
}

// record is what the journal says of an event's delivery.
type record struct {
	eventID, status string
	attempts        int
	failure         *Failure
	nextAttemptAt   string
}

func recordOf(event *journal.Event) record {
	stored := event.Delivery()
	r := record{
		eventID:       event.ID(),
		status:        event.Status(),
		attempts:      stored.Int("attempts"),
		nextAttemptAt: stored.Text("next_attempt_at"),
	}
	if failure := stored.Child("error"); failure != nil {
		r.failure = &Failure{failure.Text("code"), failure.Bool("retryable"), failure.Text("message"), failure.Int("attempts")}
	}
	return r
}

// restart leaves an event with no failure and no time to wait for.
func restart(event *journal.Event, status string, attempts int) {
	event.Delivery().Set("status", status, "attempts", attempts)
	event.Delivery().Set("error", nil, "next_attempt_at", nil, "manual_resolution", false)
}

// print gives the event's line.
func (r record) print(text *diag.Text, reason Reason) {
	var details []string
	if reason != "" {
		details = append(details, string(reason))
	}
	if r.failure != nil {
		details = append(details, r.failure.Code+": "+r.failure.Message)
	}
	if r.nextAttemptAt != "" {
		details = append(details, "next attempt from "+r.nextAttemptAt)
	}
	if details == nil {
		text.Line("%s: %s", r.eventID, r.status)
	} else {
		text.Line("%s: %s (%s)", r.eventID, r.status, strings.Join(details, "; "))
	}
}
