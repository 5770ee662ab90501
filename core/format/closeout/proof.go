package closeout

import (
	"cmp"
	"fmt"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
)

// Proof says what the records show of a phase, for the closeout and for the question before it.
func (a Account) Proof(phase *execlog.Phase) (lines []string) {
	for _, task := range phase.Tasks {
		lines = append(lines, taskProof(task.ID, a.Verdict(task), a.Evidence(task))...)
	}
	return append(lines, questionLines("Phase pass", a.Pass(phase).Answers())...)
}

// taskProof is a line on each audited commit's tests, and one for each question.
func taskProof(id string, verdict *review.Verdict, evidence *review.Evidence) []string {
	runs := auditedRuns(verdict, evidence)
	var lines []string
	var questions []review.Question
	for _, run := range runs {
		lines = append(lines, id+" at "+git.Short(run.Commit())+": "+shown(run))
		questions = append(questions, run.Questions()...)
	}
	switch {
	case verdict.Stub():
		lines, questions = []string{id + ": not tested, since it changed no file"}, nil
	case runs == nil:
		lines = []string{id + ": not proved; no test run is recorded"}
	}
	return append(lines, questionLines(id, slices.Concat(verdict.Answers(), questions))...)
}

// auditedRuns is the last run of each commit that passed an audit, which are the task's and its
// corrections', and then the latest run if it says something else.
func auditedRuns(verdict *review.Verdict, evidence *review.Evidence) (runs []review.Run) {
	lastIsListed := false
	for _, stored := range review.Rounds(verdict.Object) {
		round := &review.Verdict{Record: review.Record{Object: stored}}
		run := evidence.Last(func(run review.Run) bool { return git.SameID(run.Commit(), round.Commit()) })
		lastIsListed = round.Passes() && run.Object != nil
		if lastIsListed && !slices.Contains(runs, run) {
			runs = append(runs, run)
		}
	}
	latest := evidence.Latest()
	isNews := !lastIsListed || latest.Status() == review.RunFailed
	if latest.Object != nil && isNews && !slices.Contains(runs, latest) {
		runs = append(runs, latest)
	}
	return runs
}

// shown says "proved" only of tests that pass with the change and fail without it.
func shown(run review.Run) string {
	trial := run.Trial()
	switch {
	case run.Status() == review.NoCommand:
		return "not proved; it has no test command"
	case run.Status() != review.RunPassed:
		return "not proved; its tests failed"
	case trial == nil:
		return "not proved; " + ran(run) + ", and no try without the change is recorded"
	case trial.Result == review.Proved:
		return "proved; " + ran(run) + ", and without the change this fails: " + trial.Command
	case trial.Result == review.PassesWithout:
		return "not proved; " + ran(run) + ", with the change and also without it"
	}
	return "not proved; " + ran(run) + ", but not tried without the change: " + recorded(trial.Reason)
}

// ran counts tests only where a runner did. Of any other command, the exit status is all that is known.
func ran(run review.Run) string {
	results, passed, skipped, counted := run.Results(), 0, 0, 0
	for _, result := range results {
		if result.Tests != nil {
			// A suite runs the focused tests again, so a sum would count them twice.
			passed = max(passed, result.Tests.Run-result.Tests.Failed)
			skipped = max(skipped, result.Tests.Skipped)
			counted++
		}
	}
	exited := diag.Count(len(results), "command") + " exited 0"
	if passed+skipped == 0 {
		return exited
	}
	tally := fmt.Sprintf("%s passed, %d skipped", diag.Count(passed, "test"), skipped)
	if counted > 1 {
		tally = "at least " + tally
	}
	return exited + " (" + tally + ")"
}

// questionLines keeps the first of two questions with one id.
func questionLines(subject string, questions []review.Question) (lines []string) {
	listed := map[string]bool{}
	for _, q := range questions {
		answer := "Not answered."
		if q.IsAnswered() {
			answer = "Answer: " + q.Answer
		}
		if !listed[q.ID] {
			lines = append(lines, subject+" question: "+cmp.Or(q.Headline(), q.ID)+" — "+answer)
		}
		listed[q.ID] = true
	}
	return lines
}
