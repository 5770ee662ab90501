package closing

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/events/emit"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/checkout"
	"pocketto/core/model/read"
	"pocketto/core/rules/gate"
)

// LogClosed is the result of `log close`.
type LogClosed struct {
	diag.Outcome
	PlanEnd
	NextActions emit.NextActions `json:"next_actions"`
	Shown       []diag.Shown     `json:"warnings"`         // the envelope fills it; it holds the key's place
	Branch      *change.Branch   `json:"branch,omitempty"` // of a stacked plan
}

// ClosedPlan is LogClosed as a part of the result of `close`.
type ClosedPlan struct {
	PlanEnd
	Branch *change.Branch `json:"branch,omitempty"`
}

// PlanEnd is when a plan closed, and the event that says so.
type PlanEnd struct {
	PlanDir       string             `json:"planDir"`
	LogPath       string             `json:"logPath"`
	Status        string             `json:"status"`
	DateStarted   string             `json:"dateStarted" empty:"null"`
	DateCompleted string             `json:"dateCompleted" empty:"null"`
	PhaseCount    int                `json:"phaseCount"`
	Event         *emit.EventSummary `json:"event"`
	Dispatch      emit.Dispatch      `json:"dispatch"`

	taskCount int
}

// Print gives the text.
func (r *LogClosed) Print(text *diag.Text) {
	r.print(text)
	r.NextActions.Print(text)
}

func (e *PlanEnd) print(text *diag.Text) {
	tasks, phases := diag.Count(e.taskCount, "task"), diag.Count(e.PhaseCount, "phase")
	text.Line("Plan closed on %s: %s in %s.", e.DateCompleted, tasks, phases)
}

// CloseLog marks a plan DONE once every phase is.
func CloseLog(w *world.World, planDir string) (*LogClosed, error) {
	return change.Plan(w, planDir, closeLog)
}

func closeLog(p *change.Locked) (*LogClosed, error) {
	awaiting, err := checkout.AwaitingHandoff(p.Plan)
	if err != nil {
		return nil, err
	}
	if err := gate.PlanClose(p.Ledger, awaiting).Err(); err != nil {
		return nil, err
	}
	result := &LogClosed{}
	event, err := markClosed(p, &result.Warnings)
	if err != nil {
		return nil, err
	}
	result.Warnings.Add(checkout.IgnoredRecords(p.Plan, "phase-1"))
	result.PlanEnd = PlanEnd{
		PlanDir:       p.Typed,
		LogPath:       p.LogPath(),
		Status:        execlog.Done,
		DateStarted:   p.Log.DateStarted(),
		DateCompleted: p.Log.DateCompleted(),
		PhaseCount:    len(p.Log.Phases),
		Event:         emit.Summarise(event),
		Dispatch:      emit.DispatchOf(p.Site, event),
		taskCount:     len(p.Log.Tasks),
	}
	result.NextActions = p.AskForDrain()
	if p.Log.Stacked() && p.Git != nil {
		branch, _ := p.Git.Branch()
		result.Branch = &change.Branch{From: branch, Status: change.NoBranch}
	}
	return result, nil
}

// markClosed returns the plan's plan-closed event, also when an earlier command raised it.
func markClosed(p *change.Locked, warnings *diag.List) (*journal.Event, error) {
	if p.Log.Status() == execlog.Done {
		j, _, _ := p.Journal()
		return j.Last(journal.PlanClosed, nil), nil
	}
	today, err := store.Today(p.W)
	if err != nil {
		return nil, err
	}
	event, err := p.RaiseEvent(warnings, func(j *journal.Journal) (journal.Draft, error) {
		draft := journal.Draft{Type: journal.PlanClosed}
		for _, phase := range p.Log.Phases {
			evidence, err := phaseEvidence(p, phase)
			if err != nil {
				return draft, err
			}
			draft.Artifacts = append(draft.Artifacts, evidence)
			warnings.Add(neverCompleted(j, phase))
		}
		return draft, nil
	})
	if err != nil {
		return nil, err
	}
	p.Log.MarkDone(today)
	return event, p.SaveLogAfter(event)
}

// phaseEvidence vouches for a phase's file as it now is.
func phaseEvidence(p *change.Locked, phase *execlog.Phase) (journal.Artifact, error) {
	source, err := read.Artifact(p.W, p.Dir, phase.File())
	return gate.PhaseEvidence(phase, store.Hash(source.Raw)), err
}

// neverCompleted warns of a phase that closes without a phase-complete event, or is nil.
func neverCompleted(j *journal.Journal, phase *execlog.Phase) *diag.Finding {
	if j.Completion(phase.File()) != nil {
		return nil
	}
	return change.OutOfOrder(j, phase.Key()+" raised no phase-complete")
}
