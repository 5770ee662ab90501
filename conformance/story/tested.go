package story

import (
	"os"

	"pocketto/conformance/native"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/review"
)

// Tested records that the tests of a task, or of a phase such as phase-1, passed on a revision.
// It stands in for `verify` where a test is not about running tests.
func Tested(p *native.Project, planDir, subject, revision string) {
	file := planDir + "/" + review.EvidenceFile(subject)
	before, _ := os.ReadFile(p.Path(file))
	if !git.IsID(revision) {
		revision = p.Git("rev-parse", revision)
	}
	p.Write(file, WithPassingRun(string(before), subject, revision))
}

// WithPassingRun adds a run to the text of an evidence file, which may be empty.
// It never hides a run of that commit, nor a damaged file.
func WithPassingRun(text, subject, commit string) string {
	evidence := review.DecodeEvidence(review.Stored{Raw: text, Found: text != ""})
	ofCommit := func(run review.Run) bool { return run.Commit() == commit }
	if evidence.Problem != nil || evidence.Last(ofCommit).Object != nil {
		return text
	}
	run := review.NewRun{
		Commit:    commit,
		Timestamp: "2026-03-02T09:00:00.000Z",
		Status:    review.RunPassed,
		Results:   []review.CommandResult{{Command: "true", Passed: true, Outcome: "exited", Exit: new(0)}},
	}
	return jsondoc.Pretty(evidence.WithRun(subject, &review.Verdict{}, jsondoc.From(run)))
}
