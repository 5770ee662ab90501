// Package packet writes the complete prompt for an implementer, an auditor or a phase pass.
package packet

import (
	"cmp"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// Result is a subagent's prompt, and what it is about.
type Result struct {
	diag.Outcome
	PlanDir  string    `json:"planDir"`
	TaskID   string    `json:"taskId,omitempty"`
	PhaseKey string    `json:"phaseKey,omitempty"`
	Role     step.Role `json:"role"`
	Dir      string    `json:"dir"`             // where the subagent works
	Commit   string    `json:"sha,omitempty"`   // what a review is of
	Range    *Range    `json:"range,omitempty"` // for an auditor
	Prompt   string    `json:"prompt"`

	Questions []review.Question `json:"questions"` // that a reviewer must answer to pass the work
}

// Print gives the prompt alone.
func (r *Result) Print(text *diag.Text) { text.Indented("", r.Prompt) }

// Build makes the prompt for a task or, given a phase's key, for a phase. An empty role is the implementer's.
func Build(w *world.World, planDir, subject string, role step.Role) (*Result, error) {
	s, err := load.Open(w, planDir)
	if err != nil {
		return nil, err
	}
	role = cmp.Or(role, step.Implementer)
	phase := s.PhaseNamed(subject)
	if task := s.Log.Task(subject); task != nil && role == step.PhaseReviewer {
		phase = task.Phase
	}
	if phase != nil {
		return forPhase(s, phase, role)
	}
	return forTask(s, subject, role)
}

func forTask(s *load.Plan, id string, role step.Role) (*Result, error) {
	work, err := s.FindWork(id)
	if err != nil {
		return nil, err
	}
	packet, err := s.CurrentPacket(work.Task)
	if err != nil {
		return nil, err
	}
	result := &Result{PlanDir: s.Typed, TaskID: work.Task.ID, Role: role, Dir: s.WorkDir(work.Worktree)}
	if role == step.Auditor {
		if err := gate.Audit(s.Snapshot, work, packet).Err(); err != nil {
			return nil, err
		}
		result.Commit, result.Range = work.Commit, rangeOf(s, work)
		result.Questions = gate.OpenQuestions(s.Snapshot, work)
		result.Prompt = auditPrompt(s, work, packet, result)
		return result, nil
	}
	if err := gate.Dispatch(s.Snapshot, work, packet).Err(); err != nil {
		return nil, err
	}
	dirt, err := checkout.CodeDirt(s, work.Worktree)
	if err != nil {
		return nil, err
	}
	result.Prompt = implementPrompt(s, work, packet, dirt)
	return result, nil
}

// forPhase gives an implementer what there is to fix. With nothing to fix, or for any other role, it is the pass.
func forPhase(s *load.Plan, phase *execlog.Phase, role step.Role) (result *Result, err error) {
	if err := s.GatherWork(); err != nil {
		return nil, err
	}
	needsFix := gate.PassNeedsFix(s.Snapshot, phase) || gate.PhaseFails(s.Snapshot, phase)
	isFix := role == step.Implementer && needsFix
	findings := gate.PhasePass(s.Snapshot, phase, nil, "")
	if isFix {
		findings = gate.PhaseFix(s.Snapshot, phase)
	}
	if err := findings.Err(); err != nil {
		return nil, err
	}
	result = &Result{PlanDir: s.Typed, PhaseKey: phase.Key(), Role: step.PhaseReviewer, Dir: s.Home}
	result.Commit = s.History.Head
	if isFix {
		result.Role = step.Implementer
		result.Prompt, err = phaseFixPrompt(s, phase)
	} else {
		result.Questions = gate.PassQuestions(s.Snapshot, phase)
		result.Prompt, err = passPrompt(s, phase, result.Questions)
	}
	return result, err
}
