package closing

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/command/change"
	"pocketto/core/events/emit"
)

// HandedOff is the result of `log handoff`.
type HandedOff struct {
	diag.Outcome
	Handover
	Shown       []diag.Shown     `json:"warnings"` // the envelope fills it; it holds the key's place
	NextActions emit.NextActions `json:"next_actions"`
}

// Handover is what a phase's handoff did.
type Handover struct {
	PlanDir   string             `json:"planDir"`
	PhaseFile string             `json:"phaseFile"`
	PhaseKey  string             `json:"phaseKey"`
	Snapshot  SectionCopy        `json:"snapshot"`
	Steps     HandoffSteps       `json:"steps"`
	Event     *emit.EventSummary `json:"event"`
	Dispatch  emit.Dispatch      `json:"dispatch"`
	Branch    change.Branch      `json:"branch"`
	Commit    HandoffCommit      `json:"commit"`
	NextPhase *NextPhase         `json:"next_phase"`

	phaseNumber int
	nextBranch  string
}

// SectionCopy is the file that holds the phase's section of the closeout.
type SectionCopy struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// HandoffSteps is what each step came to.
type HandoffSteps struct {
	Snapshot StepOutcome         `json:"snapshot"`
	Event    StepOutcome         `json:"event"`
	Commit   StepOutcome         `json:"commit"`
	Branch   change.BranchStatus `json:"branch"`
}

// StepOutcome is what a step of a handoff came to.
type StepOutcome string

// A step is done now, was done by an earlier run, or has nothing to do.
const (
	StepWritten   StepOutcome = "written"
	StepCommitted StepOutcome = "committed"
	StepVerified  StepOutcome = "verified" // the copy was there
	StepReplayed  StepOutcome = "replayed" // the event was there
	StepAlready   StepOutcome = "already"  // the commit was there
	StepSkipped   StepOutcome = "skipped"
)

// HandoffCommit is the commit that ends the phase.
type HandoffCommit struct {
	ID      string   `json:"sha" empty:"null"`
	Paths   []string `json:"paths"`
	Ignored []string `json:"skipped"` // records that git ignores
}

// NextPhase is the phase that the handoff leads to.
type NextPhase struct {
	Key        string `json:"phase_key"`
	Branch     string `json:"branch"`
	BaseBranch string `json:"base_branch"`
}

// Print gives the text.
func (r *HandedOff) Print(text *diag.Text) {
	r.print(text)
	r.NextActions.Print(text)
}

func (h *Handover) print(text *diag.Text) {
	text.Line("Phase %d is handed off.", h.phaseNumber)
	text.Line("  snapshot  %s", h.Steps.Snapshot)
	text.Line("  event     %s", h.Steps.Event)
	text.Line("  commit    %s", strings.TrimSpace(string(h.Steps.Commit)+" "+git.Short(h.Commit.ID)))
	text.Line("  branch    %s", strings.TrimSpace(string(h.Steps.Branch)+" "+h.nextBranch))
}
