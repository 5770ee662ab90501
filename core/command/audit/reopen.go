package audit

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/review"
	"pocketto/core/rules/gate"
)

// Reopened is the result of `review reopen`.
type Reopened struct {
	diag.Outcome
	PlanDir string `json:"planDir"`
	Subject string `json:"subject"`
	Window  int    `json:"recoveryWindow"`
}

// Print gives the text.
func (r *Reopened) Print(text *diag.Text) {
	text.Line("%s is in recovery window %d: a new attempt, and two fix rounds.", r.Subject, r.Window)
}

// Reopen opens another recovery window for a task or a phase that has used its own.
func Reopen(w *world.World, planDir, subject, reason string) (*Reopened, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*Reopened, error) {
		_, now, err := store.Clock(w)
		if err != nil {
			return nil, err
		}
		phase, task := p.PhaseNamed(subject), p.Log.Task(subject)
		if phase == nil {
			task, err = p.FindTask(subject)
			if err != nil {
				return nil, err
			}
			phase = task.Phase
		}
		if err := p.GatherFiles(); err != nil {
			return nil, err
		}
		budget, ofTests := gate.PhaseRounds(p.Snapshot, phase)
		if task != nil {
			budget = gate.Budget(p.Snapshot, task)
		}
		result := &Reopened{PlanDir: p.Typed, Subject: strings.TrimSpace(subject), Window: budget.Window}
		if refusal := gate.Reopen(p.Ledger, subject, budget); refusal != nil {
			return nil, refusal
		}
		if !budget.Exhausted() {
			return result, nil // it was just reopened
		}
		result.Window++
		if task != nil {
			evidence := p.Evidence(task).WithWindow(task.ID, result.Window, reason, now)
			return result, p.Folder.Write(review.EvidenceFile(task.ID), jsondoc.Pretty(evidence))
		}
		if ofTests {
			evidence := p.PhaseEvidence(phase).WithWindow(phase.Key(), result.Window, reason, now)
			return result, p.Folder.Write(review.EvidenceFile(phase.Key()), jsondoc.Pretty(evidence))
		}
		pass := p.Pass(phase).WithWindow(result.Window, reason, now)
		return result, p.Folder.Write(review.PassFile(phase.Key()), jsondoc.Pretty(pass))
	})
}
