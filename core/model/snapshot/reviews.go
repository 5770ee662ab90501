package snapshot

import (
	"slices"

	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
)

// Reviews is what a plan's reviews/ holds, for every phase.
type Reviews struct {
	PlanDir   string
	Verdicts  map[string]*review.Verdict  // by task
	Evidences map[string]*review.Evidence // by task, and by phase key
	Passes    map[string]*review.Pass     // by phase key
}

// Commits lists those that the reviews name.
func (s *Reviews) Commits() (commits []string) {
	for _, pass := range s.Passes {
		commits = append(commits, pass.Commit())
	}
	for _, verdict := range s.Verdicts {
		commits = append(commits, verdict.Commit())
	}
	for _, evidence := range s.Evidences {
		commits = append(commits, evidence.Commits()...)
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// NoReviews is those of a plan that has none.
func NoReviews(planDir string) *Reviews {
	return &Reviews{
		PlanDir:   planDir,
		Verdicts:  map[string]*review.Verdict{},
		Evidences: map[string]*review.Evidence{},
		Passes:    map[string]*review.Pass{},
	}
}

// Verdict is a task's verdict, which may be Missing.
func (s *Reviews) Verdict(task *execlog.Task) *review.Verdict {
	if verdict := s.Verdicts[task.ID]; verdict != nil {
		return verdict
	}
	return &review.Verdict{Record: review.Record{Path: world.Join(s.PlanDir, review.VerdictFile(task.ID))}}
}

// Evidence is a task's test runs, which may be Missing.
func (s *Reviews) Evidence(task *execlog.Task) *review.Evidence {
	if evidence := s.Evidences[task.ID]; evidence != nil {
		return evidence
	}
	return &review.Evidence{Record: review.Record{Path: world.Join(s.PlanDir, review.EvidenceFile(task.ID))}}
}

// Pass is a phase's pass, which may be Missing.
func (s *Reviews) Pass(phase *execlog.Phase) *review.Pass {
	if pass := s.Passes[phase.Key()]; pass != nil {
		return pass
	}
	return &review.Pass{Record: review.Record{Path: world.Join(s.PlanDir, review.PassFile(phase.Key()))}}
}
