package snapshot

import (
	"slices"

	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
)

// PhaseEvidence is a phase's own test runs, which may be Missing.
func (s *Reviews) PhaseEvidence(phase *execlog.Phase) *review.Evidence {
	if evidence := s.Evidences[phase.Key()]; evidence != nil {
		return evidence
	}
	return &review.Evidence{Record: review.Record{Path: world.Join(s.PlanDir, review.EvidenceFile(phase.Key()))}}
}

// Retirements lists those of every phase.
func (s *Snapshot) Retirements() (retirements []review.Retirement) {
	for _, phase := range s.Log.Phases {
		retirements = append(retirements, s.PhaseEvidence(phase).Retirements()...)
	}
	return retirements
}

// Retired reports whether the user has retired a command of a task or, for nil, the project's suite.
func (s *Snapshot) Retired(task *execlog.Task, command string) bool {
	return slices.ContainsFunc(s.Retirements(), func(r review.Retirement) bool {
		return r.Command == command && (task == nil || slices.Contains(r.Tasks, task.ID))
	})
}
