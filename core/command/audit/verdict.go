package audit

import (
	"pocketto/core/base/diag"
	"pocketto/core/command/change"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// VerdictRecorded is the result of `review record` for a task.
type VerdictRecorded struct {
	diag.Outcome
	PlanDir string `json:"planDir"`
	TaskID  string `json:"taskId"`
	File    string `json:"file"`
	Overall string `json:"overall"`
	Cycle   int    `json:"cycle"`
	Review
}

// Print gives the text.
func (r *VerdictRecorded) Print(text *diag.Text) { r.print(text, r.TaskID, r.Overall) }

func recordVerdict(p *change.Locked, id string, j *review.Judgement, revision, now string) (*VerdictRecorded, error) {
	work, err := p.FindWork(id, revision)
	if err != nil {
		return nil, err
	}
	if j == nil {
		return nil, noJudgement()
	}
	task := work.Task
	result := &VerdictRecorded{PlanDir: p.Typed, TaskID: task.ID, File: review.VerdictFile(task.ID)}
	verdict := p.Verdict(task)
	if !gate.RepeatsVerdict(p.Snapshot, work, j) {
		result.Warnings = gate.Record(p.Snapshot, work, j, revision)
		if err := result.Warnings.Err(); err != nil {
			return nil, err
		}
		old := verdict.Record
		verdict = nextVerdict(p, work, j, now)
		if err := replaceReview(p, result.File, old, verdict.Object); err != nil {
			return nil, err
		}
	}
	result.Overall, result.Cycle = verdict.Overall(), verdict.Cycle()
	result.Review = showReview(verdict.Record, verdict.Findings(), review.TaskBudget(verdict, p.Evidence(task)))
	return result, nil
}

func nextVerdict(p *change.Locked, work *snapshot.Work, j *review.Judgement, now string) *review.Verdict {
	task := work.Task
	subject := review.Subject{
		ID:        task.ID,
		Name:      task.Name(),
		Commit:    work.Commit,
		Timestamp: now,
		Unchanged: gate.Empty(work),
	}
	answered := j.Answering(gate.OpenQuestions(p.Snapshot, work))
	next := p.Verdict(task).Next(subject, answered, gate.Budget(p.Snapshot, task))
	verdict := &review.Verdict{Record: review.Record{Object: task.Stamp(next)}}
	if p.ByLearner() {
		verdict.MarkLearner()
	}
	return verdict
}
