package verify

import (
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
)

// record adds a run to the evidence of a task or a phase, which withRun returns.
func record(s *load.Plan, subject, commit string, tests []TestResult,
	withRun func(review.NewRun) (*jsondoc.Object, error)) error {
	folder, err := s.Lock()
	if err != nil {
		return err
	}
	defer folder.Unlock()
	// Another run may have been recorded while these tests ran.
	s.Reviews, err = s.ReadReviews()
	if err != nil {
		return err
	}
	_, now, err := store.Clock(s.W)
	if err != nil {
		return err
	}
	run := review.NewRun{Commit: commit, Timestamp: now, Status: statusOf(tests), ByLearner: s.ByLearner()}
	for _, test := range tests {
		run.Results = append(run.Results, test.CommandResult)
	}
	evidence, err := withRun(run)
	if err != nil {
		return err
	}
	return folder.Write(review.EvidenceFile(subject), jsondoc.Pretty(evidence))
}
