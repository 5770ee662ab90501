// Package audit records what reviewers found, and allows more fix rounds.
package audit

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/review"
)

// Record writes the verdict of a task or the pass of a phase from what a reviewer judged, and
// returns VerdictRecorded or PassRecorded. The judgement is nil only for a pass that may be
// skipped. Revision is the commit that the reviewer was given, or empty.
func Record(w *world.World, planDir, subject string, j *review.Judgement, revision string) (diag.Result, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (diag.Result, error) {
		_, now, err := store.Clock(w)
		if err != nil {
			return nil, err
		}
		if phase := p.PhaseNamed(subject); phase != nil {
			return recordPass(p, phase, j, revision, now)
		}
		return recordVerdict(p, subject, j, revision, now)
	})
}

func noJudgement() error {
	return diag.Fail("USAGE", "a review needs the reviewer's judgement").
		Remedy("give --input <file>, --finding <text>, --no-findings or --by-user <reason>")
}

// replaceReview keeps a file that could not be read, since no history can hold it.
func replaceReview(p *change.Locked, file string, old review.Record, record *jsondoc.Object) error {
	if old.Object == nil && !old.Missing() {
		if _, err := p.Folder.Retire(file); err != nil {
			return err
		}
	}
	return p.Folder.Write(file, jsondoc.Pretty(record))
}
