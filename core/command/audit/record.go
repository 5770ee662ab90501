// Package audit records what reviewers found, and allows more fix rounds.
package audit

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/read"
	"pocketto/core/rules/gate"
)

// Record writes the verdict of a task or the pass of a phase from what a
// reviewer judged. The judgement is nil only for a pass that may be skipped.
// Revision is the commit that the reviewer was given, or empty.
func Record(w *world.World, planDir, subject string, j *review.Judgement, revision string) (*diag.Report, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*diag.Report, error) {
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
	return diag.Fail("USAGE", "a review needs the reviewer's judgement").Remedy("give --input <file>, --finding <text>, --no-findings or --by-user <reason>")
}

func recordVerdict(p *change.Locked, id string, j *review.Judgement, revision, now string) (*diag.Report, error) {
	work, err := p.FindWork(id, revision)
	if err != nil {
		return nil, err
	}
	if j == nil {
		return nil, noJudgement()
	}
	task := work.Task
	verdict, budget := p.Verdict(task), gate.Budget(p.Snapshot, task)
	report, record := &diag.Report{}, verdict.Object
	if !gate.Judged(p.Snapshot, work) || !verdict.Repeats(j, verdict.Commit(), budget) || j.Passes() && gate.Standing(p.Snapshot, work).Status() == review.RunFailed {
		if report.Warnings = gate.Record(p.Snapshot, work, j, revision); report.Warnings.Err() != nil {
			return nil, report.Warnings
		}
		subject := review.Subject{ID: task.ID, Name: task.Name(), Commit: work.Commit, Timestamp: now, Unchanged: gate.Empty(work)}
		record = verdict.Next(subject, j, budget)
		if p.ByLearner() {
			record.Set(review.LearnerKey, true)
		}
		if err := replaceReview(p, review.VerdictFile(task.ID), verdict.Record, record); err != nil {
			return nil, err
		}
	}
	written := &review.Verdict{Record: review.Record{Object: record}}
	report.Data = jsondoc.New("planDir", p.Typed, "taskId", task.ID, "file", review.VerdictFile(task.ID), "overall", written.Overall(), "cycle", record.Int("cycle"))
	describeReview(report, task.ID, written.Overall(), written.Record, written.Findings(), review.TaskBudget(written, p.Evidence(task)))
	return report, nil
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

func describeReview(report *diag.Report, subject, result string, record review.Record, findings []review.Finding, budget review.Budget) {
	var open []*jsondoc.Object
	report.Text.Line("%s at %s: %s", subject, git.Short(record.Commit()), result)
	if record.ByUser() != "" {
		report.Text.Line("  passed by the user: %s", record.ByUser())
	}
	for _, f := range findings {
		open = append(open, jsondoc.New("id", f.ID(), "severity", f.Severity, "description", f.Description).SetText("location", f.Location))
		report.Text.Line("  %s %s", f.ID(), f.Summary())
	}
	if budget.Exhausted() {
		report.Text.Line("Both fix rounds are used; the user decides whether to go on.")
	} else if budget.Failures > 0 {
		report.Text.Line("%s left.", diag.Count(budget.Left(), "fix round"))
	}
	report.Data.Set(
		"reviewedSha", record.Commit(), "byUser", jsondoc.OrNull(record.ByUser()), "findings", open,
		"roundsLeft", min(budget.Left(), review.MaxRounds), "checkpoint", budget.Exhausted(),
	)
}

func recordPass(p *change.Locked, phase *execlog.Phase, j *review.Judgement, revision, now string) (*diag.Report, error) {
	if err := p.GatherWork(revision); err != nil {
		return nil, err
	}
	pass, report := p.Pass(phase), &diag.Report{}
	current := p.History.Saw(pass.Commit(), gate.PhaseTip(p.Snapshot, phase)) && pass.Problem == nil
	if !current || j == nil && !pass.Has("skip_reason") || j != nil && !pass.Repeats(j, pass.Commit(), pass.Budget()) {
		if err := gate.PhasePass(p.Snapshot, phase, j, revision).Err(); err != nil {
			return nil, err
		}
		if j == nil && !gate.PassSkippable(p.Snapshot, phase) {
			return nil, noJudgement()
		}
		subject := review.Subject{ID: phase.Key(), Name: phase.File(), Commit: p.History.Head, Timestamp: now}
		old := pass.Record
		pass = &review.Pass{Record: review.Record{Object: pass.Next(subject, j)}}
		if pass.Passes() {
			if err := writeNotes(p, phase, subject, pass); err != nil {
				return nil, err
			}
		}
		if err := replaceReview(p, review.PassFile(phase.Key()), old, pass.Object); err != nil {
			return nil, err
		}
	}
	report.Data = jsondoc.New("planDir", p.Typed, "phaseKey", phase.Key(), "file", review.PassFile(phase.Key()), "status", pass.Status(), "skipped", pass.Has("skip_reason"))
	describeReview(report, phase.Key(), pass.Status(), pass.Record, pass.Findings(), pass.Budget())
	return report, nil
}

// writeNotes comes before the pass is written, so that a final pass always has its notes.
func writeNotes(p *change.Locked, phase *execlog.Phase, subject review.Subject, pass *review.Pass) error {
	existing, err := read.Notes(p.W, p.Dir, phase.Key())
	if err != nil {
		return err
	}
	var tasks, checks, reviews []*jsondoc.Object
	for _, task := range phase.Tasks {
		verdict := p.Verdict(task)
		tasks = append(tasks, jsondoc.New("task_id", task.ID, "name", task.Name(), "done_sha", task.Commit(), "verdict", verdict.Overall()))
		reviews = append(reviews, review.Rounds(verdict.Object)...)
		run := p.Evidence(task).Latest()
		for _, result := range run.Children("commands") {
			outcome := "FAIL"
			if result.Bool("passed") {
				outcome = "PASS"
			}
			checks = append(checks, jsondoc.New("check", task.ID+": "+result.Text("command"), "result", outcome, "evidence", "at "+git.Short(run.Commit())))
		}
	}
	notes := review.Notes(existing, subject, pass.Status(), tasks, checks, append(reviews, review.Rounds(pass.Object)...))
	return replaceReview(p, review.NotesFile(phase.Key()), existing, notes)
}
