package gate

// A review passes only if it answers every question: those that the test runs of its
// commit raised, and one for each finding of the rounds that failed before it.

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/question"
	"pocketto/core/rules/step"
)

const unansweredCode = "QUESTIONS_UNANSWERED"

// OpenQuestions lists what an audit of some work must answer.
func OpenQuestions(s *snapshot.Snapshot, work *snapshot.Work) []review.Question {
	task, verdict := work.Task, s.Verdict(work.Task)
	raised := raisedAt(s.Evidence(task), work.Run.Commit())
	if verdict.Passes() && verdict.ByUser() != "" && s.History.Saw(verdict.Commit(), work.Tip) {
		return nil
	}
	if task.IsDone() {
		raised = append(raised, raisedAt(s.Evidence(task), verdict.Commit())...)
	}
	passedBeforeProof := task.IsDone() && !task.Proven() && verdict.Passes()
	if !passedBeforeProof {
		raised = append(raised, question.OfFindings(verdict.Raised())...)
	}
	return question.Open(raised, verdict.Answers())
}

// PassQuestions lists what a phase's pass must answer.
func PassQuestions(s *snapshot.Snapshot, phase *execlog.Phase) []review.Question {
	pass := s.Pass(phase)
	isUp := phase.Status() == execlog.Review || phase.Status() == execlog.Done
	passedBeforeProof := isUp && !phase.Proven()
	if pass.Passes() && (passedBeforeProof || pass.ByUser() != "") {
		return nil
	}
	raised := question.OfFindings(pass.Raised())
	if !isUp {
		raised = append(raised, flakyInPhase(s, phase)...)
	}
	return question.Open(raised, pass.Answers())
}

// RaisesQuestions reports work whose next test run an auditor will see. That of a finished task is a correction.
func RaisesQuestions(s *snapshot.Snapshot, work *snapshot.Work) bool {
	task := work.Task
	if !task.IsDone() {
		return !Empty(work)
	}
	isCorrected := task.Phase.Status() != execlog.Done && len(s.History.Touching(task.Phase, task)) > 0
	return isCorrected && (!Judged(s, work) || work.Run.Object == nil)
}

// FailedOnSameCode is the commands that have failed on the code of a commit.
func FailedOnSameCode(s *snapshot.Snapshot, evidence *review.Evidence, commit string) map[string]bool {
	failed := map[string]bool{}
	for _, run := range evidence.Runs() {
		if hasFailed(run) && s.History.SameCode(run.Commit(), commit) {
			for _, failure := range run.Failures() {
				failed[failure.Command] = true
			}
		}
	}
	return failed
}

// flakyInPhase asks about the commands of a phase's green run that have also failed on its code.
func flakyInPhase(s *snapshot.Snapshot, phase *execlog.Phase) []review.Question {
	evidence := s.PhaseEvidence(phase)
	run := evidence.Latest()
	if s.History == nil || !run.Green() {
		return nil
	}
	failed := FailedOnSameCode(s, evidence, s.History.Stored(run.Commit()))
	var commands []string
	for _, result := range run.Results() {
		if failed[result.Command] {
			commands = append(commands, result.Command)
		}
	}
	return question.OfFlaky(commands)
}

// raisedAt takes every run of a commit, so that running the tests again makes no question go away.
func raisedAt(evidence *review.Evidence, commit string) (raised []review.Question) {
	for _, run := range evidence.Runs() {
		if git.SameID(run.Commit(), commit) {
			raised = append(raised, run.Questions()...)
		}
	}
	return raised
}

// answersAll judges the answers of a review that is about to replace a record.
func answersAll(
	s *snapshot.Snapshot, subject string, old review.Record, open []review.Question, j *review.Judgement,
) (findings diag.List) {
	if !j.Passes() || j.ByUser != "" {
		return nil
	}
	findings.Add(unanswered(s, "this review of "+subject, subject, question.Open(open, j.Answers)))
	known := review.ByID(slices.Concat(open, old.Answers()))
	var unknown, objecting []string
	for _, given := range j.Answers {
		if _, asked := known[given.ID]; !asked {
			unknown = append(unknown, diag.Quoted(given.ID))
		} else if given.Objects() {
			objecting = append(objecting, given.ID)
		}
	}
	if unknown != nil {
		findings.Add(diag.Fail("BAD_REVIEW_INPUT", "%s has no question %s", subject, diag.Some(unknown)).
			Remedy("answer only what its packet asks"))
	}
	if objecting != nil {
		findings.Add(diag.Fail("BAD_REVIEW_INPUT", "no finding forces a fix, but the answer to %s objects to the work",
			diag.Some(objecting)).Remedy("give each objection as a Critical or Important finding, or take it out"))
	}
	return findings
}

func unanswered(s *snapshot.Snapshot, what, subject string, open []review.Question) *diag.Finding {
	if len(open) == 0 {
		return nil
	}
	const longest = 200
	var shown []string
	for _, q := range open {
		shown = append(shown, q.ID+" ("+diag.Shorten(q.Headline(), longest)+")")
	}
	role := step.Auditor
	if s.Log.Task(subject) == nil {
		role = step.PhaseReviewer
	}
	return diag.Fail(unansweredCode, "%s passes with %s unanswered: %s",
		what, diag.Count(len(open), "question"), diag.Some(shown)).
		Remedy("the reviewer reports a finding, or adds %s (as a flag, --answer '<id>=<text>'); the evidence is in: %s",
			review.AnswersForm(open), s.Command("packet", s.Arg(), subject, "--role", string(role)))
}

func questionsAreAnswered(d done) diag.List {
	verdict := d.Verdict(d.task)
	if !verdict.Passes() || verdict.ByUser() != "" || d.logged && !d.task.Proven() {
		return nil
	}
	evidence := d.Evidence(d.task)
	raised := slices.Concat(raisedAt(evidence, d.auditedRun().Commit()), question.OfFindings(verdict.Raised()))
	refusal := unanswered(d.Snapshot, "the verdict of "+d.task.ID, d.task.ID, question.Open(raised, verdict.Answers()))
	if refusal == nil {
		return nil
	}
	if d.task.Phase.Status() == execlog.Done {
		refusal.Remedy("%s", auditRemedy(d.Snapshot, d.task.ID))
	}
	return listOf(refusal.At(verdict.Where("overall")))
}

// auditedRun is the run whose questions the verdict had to answer. Later work has runs of its own.
func (d done) auditedRun() review.Run {
	if !d.logged {
		return d.standingRun()
	}
	evidence, verdict := d.Evidence(d.task), d.Verdict(d.task)
	run := evidence.Last(func(run review.Run) bool { return git.SameID(run.Commit(), verdict.Commit()) })
	if run.Object != nil || len(d.task.Phase.Corrections) > 0 {
		return run
	}
	// A commit of records came between the run and the audit.
	return evidence.Last(func(run review.Run) bool { return precedes(run, verdict) })
}

// correctionAwaitsAnswers knows a correction that was audited before its tests had run.
func correctionAwaitsAnswers(d done) bool {
	return d.task.Phase.Status() != execlog.Done && len(d.task.Phase.Corrections) > 0
}

func passAnswersAll(r reviewed) diag.List {
	pass, key := r.Pass(r.phase), r.phase.Key()
	refusal := unanswered(r.Snapshot, "the pass of "+key, key, PassQuestions(r.Snapshot, r.phase))
	if refusal == nil || !pass.Passes() {
		return nil
	}
	return listOf(refusal.At(pass.Where("status")))
}
