package audit

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/read"
	"pocketto/core/rules/gate"
)

// PassRecorded is the result of `review record` for a phase.
type PassRecorded struct {
	diag.Outcome
	PlanDir  string `json:"planDir"`
	PhaseKey string `json:"phaseKey"`
	File     string `json:"file"`
	Status   string `json:"status"`
	Skipped  bool   `json:"skipped"`
	Review
}

// Print gives the text.
func (r *PassRecorded) Print(text *diag.Text) { r.print(text, r.PhaseKey, r.Status) }

func recordPass(
	p *change.Locked, phase *execlog.Phase, j *review.Judgement, revision, now string,
) (*PassRecorded, error) {
	if err := p.GatherWork(revision); err != nil {
		return nil, err
	}
	pass := p.Pass(phase)
	if !gate.RepeatsPass(p.Snapshot, phase, j) {
		err := gate.PhasePass(p.Snapshot, phase, j, revision).Err()
		if err != nil {
			return nil, err
		}
		if j == nil && !gate.PassSkippable(p.Snapshot, phase) {
			return nil, noJudgement()
		}
		pass, err = writePass(p, phase, j, now)
		if err != nil {
			return nil, err
		}
	}
	return &PassRecorded{
		PlanDir:  p.Typed,
		PhaseKey: phase.Key(),
		File:     review.PassFile(phase.Key()),
		Status:   pass.Status(),
		Skipped:  pass.Skipped(),
		Review:   showReview(pass.Record, pass.Findings(), pass.Budget()),
	}, nil
}

func writePass(p *change.Locked, phase *execlog.Phase, j *review.Judgement, now string) (*review.Pass, error) {
	subject := review.Subject{ID: phase.Key(), Name: phase.File(), Commit: p.History.Head, Timestamp: now}
	old, answered := p.Pass(phase), j.Answering(gate.PassQuestions(p.Snapshot, phase))
	pass := &review.Pass{Record: review.Record{Object: old.Next(subject, answered)}}
	// The notes come first, so that a final pass always has them.
	if pass.Passes() {
		if err := writeNotes(p, phase, subject, pass); err != nil {
			return nil, err
		}
	}
	return pass, replaceReview(p, review.PassFile(phase.Key()), old.Record, pass.Object)
}

func writeNotes(p *change.Locked, phase *execlog.Phase, subject review.Subject, pass *review.Pass) error {
	existing, err := read.Notes(p.W, p.Dir, phase.Key())
	if err != nil {
		return err
	}
	var tasks, checks, reviews []*jsondoc.Object
	for _, task := range phase.Tasks {
		verdict := p.Verdict(task)
		tasks = append(tasks, verdict.TaskNote(task.ID, task.Name(), task.Commit()))
		checks = append(checks, p.Evidence(task).Latest().Checks(task.ID)...)
		reviews = append(reviews, review.Rounds(verdict.Object)...)
	}
	reviews = append(reviews, review.Rounds(pass.Object)...)
	notes := review.Notes(existing, subject, pass.Status(), tasks, checks, reviews)
	return replaceReview(p, review.NotesFile(phase.Key()), existing, notes)
}
