package given

import (
	"cmp"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/review"
)

// The records are made by the functions that the commands use, so rounds and cycles count as they really do.

// Judgements that a reviewer or the user may give.
var (
	Clean  = &review.Judgement{Notes: jsondoc.New()}
	ByUser = &review.Judgement{Notes: jsondoc.New(), ByUser: "I read it myself"}
	Faulty = &review.Judgement{
		Notes:    jsondoc.New(),
		Findings: []review.Finding{{Severity: "Important", Description: "it is wrong"}},
	}
)

// TestsPassed records a passing run of a task's tests.
func (b *Builder) TestsPassed(task, commit string) *Builder {
	return b.run(task, commit, review.RunPassed)
}

// TestsFailed records a failing run of a task's tests.
func (b *Builder) TestsFailed(task, commit string) *Builder {
	return b.run(task, commit, review.RunFailed)
}

func (b *Builder) run(id, commit, status string) *Builder {
	task := b.Log.Task(id)
	evidence := b.Reviews.Evidence(task)
	evidence.Object = evidence.WithRun(id, b.Reviews.Verdict(task), jsondoc.New("sha", ID(commit), "status", status))
	b.Reviews.Evidences[id] = evidence
	return b
}

// Passed records an audit that found nothing.
func (b *Builder) Passed(task, commit string) *Builder { return b.Verdict(task, commit, Clean) }

// Failed records an audit that found a fault.
func (b *Builder) Failed(task, commit string) *Builder { return b.Verdict(task, commit, Faulty) }

// Verdict records a judgement of a task.
func (b *Builder) Verdict(task, commit string, j *review.Judgement) *Builder {
	return b.verdict(review.Subject{ID: task, Commit: ID(commit)}, j)
}

// Unchanged records the user's pass of a task as one that changed no file.
func (b *Builder) Unchanged(task, commit string) *Builder {
	return b.verdict(review.Subject{ID: task, Commit: ID(commit), Unchanged: true}, ByUser)
}

func (b *Builder) verdict(subject review.Subject, j *review.Judgement) *Builder {
	task := b.Log.Task(subject.ID)
	verdict := b.Reviews.Verdict(task)
	verdict.Object = verdict.Next(subject, j, review.TaskBudget(verdict, b.Reviews.Evidence(task)))
	b.Reviews.Verdicts[task.ID] = verdict
	return b
}

// PhaseTested records a run of the tests of a phase, counted from 1.
func (b *Builder) PhaseTested(number int, commit, status string) *Builder {
	key := b.Log.Phases[number-1].Key()
	evidence := cmp.Or(b.Reviews.Evidences[key], &review.Evidence{})
	evidence.Object = evidence.WithRun(key, &review.Verdict{}, jsondoc.New("sha", ID(commit), "status", status))
	b.Reviews.Evidences[key] = evidence
	return b
}

// Pass records a passing run of a phase's tests, and a judgement of the phase.
func (b *Builder) Pass(number int, commit string, j *review.Judgement) *Builder {
	return b.PhaseTested(number, commit, review.RunPassed).UntestedPass(number, commit, j)
}

// UntestedPass records a judgement of a phase, counted from 1.
func (b *Builder) UntestedPass(number int, commit string, j *review.Judgement) *Builder {
	phase := b.Log.Phases[number-1]
	pass := b.Reviews.Pass(phase)
	pass.Object = pass.Next(review.Subject{ID: phase.Key(), Name: phase.File(), Commit: ID(commit)}, j)
	b.Reviews.Passes[phase.Key()] = pass
	return b
}

// DamagedEvidence makes a task's test runs unreadable.
func (b *Builder) DamagedEvidence(task string) *Builder {
	path := b.Reviews.Evidence(b.Log.Task(task)).Path
	b.Reviews.Evidences[task] = &review.Evidence{Record: damaged(path, "EVIDENCE_INVALID")}
	return b
}

// DamagedVerdict makes a task's verdict unreadable.
func (b *Builder) DamagedVerdict(task string) *Builder {
	path := b.Reviews.Verdict(b.Log.Task(task)).Path
	b.Reviews.Verdicts[task] = &review.Verdict{Record: damaged(path, "VERDICT_INVALID")}
	return b
}

func damaged(path, code string) review.Record {
	return review.Record{Path: path, Problem: diag.Fail(code, "this is not JSON").In(path)}
}
