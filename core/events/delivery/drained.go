package delivery

import "pocketto/core/base/diag"

// Drained is the result of `lifecycle drain`.
type Drained struct {
	diag.Outcome
	PlanID     string     `json:"plan_id"`
	Revision   int        `json:"revision"`
	Deliveries []Delivery `json:"deliveries"`
	Gaps       []Gap      `json:"gaps"`

	delivered, waiting int
}

// Delivery is what a drain did with one event.
type Delivery struct {
	EventID        string   `json:"event_id"`
	Revision       int      `json:"revision"`
	Status         string   `json:"status"`
	Deferred       bool     `json:"deferred"`
	BlockedByGap   bool     `json:"blocked_by_gap,omitempty"`
	Reason         Reason   `json:"reason,omitempty"`
	LeaseExpiresAt string   `json:"lease_expires_at,omitempty"`
	Error          *Failure `json:"error,omitempty"`
	NextAttemptAt  string   `json:"next_attempt_at,omitempty"`
	Cause          string   `json:"cause,omitempty"` // the adapter's own words
	Notices        []Notice `json:"notices,omitempty"`

	stored record
	advice string // for a hold that is not worth a warning
}

// Reason is why a drain made no attempt, or did not keep its outcome.
type Reason string

// The reasons of a delivery.
const (
	SettledEarlier     Reason = "settled-earlier"
	FailedForGood      Reason = "terminal"
	RetryBackoff       Reason = "retry-backoff"
	AdapterUnavailable Reason = "adapter-unavailable"
	HandoffUnfinished  Reason = "handoff-unfinished"
	ClaimHeld          Reason = "claim-held"
)

// Notice is something that an adapter has to tell the user.
type Notice struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Gap is a revision that the journal lacks, and the event that waits for it.
type Gap struct {
	PlanID             string `json:"plan_id"`
	BlockedRevision    int    `json:"blocked_revision"`
	MissingPredecessor int    `json:"missing_predecessor"`
	NextStep           string `json:"next_step"`
}

// Print gives each delivery, and the totals.
func (d *Drained) Print(text *diag.Text) {
	for _, delivery := range d.Deliveries {
		delivery.print(text)
	}
	text.Line("%s delivered, %d waiting.", diag.Count(d.delivered, "event"), d.waiting)
}

func (d Delivery) print(text *diag.Text) {
	d.stored.print(text, d.Reason)
	if d.LeaseExpiresAt != "" {
		text.Line("  another drain holds it, until %s at the latest", d.LeaseExpiresAt)
	}
	if d.Cause != "" {
		text.Line("  cause: %s", d.Cause)
	}
	for _, notice := range d.Notices {
		text.Line("  %s: %s", notice.Code, notice.Message)
	}
	if d.advice != "" {
		text.Line("  %s", d.advice)
	}
}
