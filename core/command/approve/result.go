package approve

import (
	"pocketto/core/base/diag"
	"pocketto/core/events/emit"
)

// Kind tells the results of `approve` apart.
type Kind string

// What can be approved.
const (
	Spec Kind = "spec"
	Plan Kind = "plan"
)

// Transitioned is the result of `lifecycle transition`: a spec-approved event.
type Transitioned struct {
	diag.Outcome
	emit.EventSummary
	PlanDir     *string          `json:"plan_dir"` // null, since a spec has no plan yet
	Dispatch    emit.Dispatch    `json:"dispatch"`
	Replayed    bool             `json:"replayed"`   // the event was there already
	Superseded  []string         `json:"superseded"` // earlier approvals that will not be delivered
	NextActions emit.NextActions `json:"next_actions"`
}

// Print gives the text.
func (r *Transitioned) Print(text *diag.Text) {
	if r.Replayed {
		text.Line("This text is already approved: %s", r.EventID)
	} else {
		text.Line("Approved: %s", r.EventID)
	}
	for _, id := range r.Superseded {
		text.Line("It supersedes %s.", id)
	}
	r.NextActions.Print(text)
}

// SpecApproved is the result of `approve` for a spec.
type SpecApproved struct {
	Transitioned
	Kind   Kind   `json:"kind"`
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// PlanApproved is the result of `approve` for a plan.
type PlanApproved struct {
	diag.Outcome
	Kind      Kind   `json:"kind"`
	File      string `json:"file"`
	Status    string `json:"status"`
	SHA256    string `json:"sha256"`
	TaskCount int    `json:"taskCount"`
	Flow      string `json:"executionFlow"`

	feature     string
	nextCommand string // empty once the plan has its layout
}

// Print gives the text.
func (r *PlanApproved) Print(text *diag.Text) {
	text.Line("Approved: %s", r.feature)
	if r.nextCommand != "" {
		text.Line("Next: %s", r.nextCommand)
	}
}
