package review

import "pocketto/core/base/jsondoc"

// MaxRounds is the fix rounds that follow a first attempt before the user is asked.
const MaxRounds = 2

// LearnerKey marks a test run or a verdict of a learner's work. Rounds bound what agents
// spend unattended, so a person who commits as they go uses none.
const LearnerKey = "learner"

// Budget is how much of a recovery window is used up.
type Budget struct {
	Window   int // from 1
	Failures int // failed attempts in it
}

// Exhausted reports the recovery checkpoint: only the user can allow more.
func (b Budget) Exhausted() bool { return b.Failures > MaxRounds }

// Left is the fix rounds that remain, counting the one that is due.
func (b Budget) Left() int { return max(MaxRounds+1-b.Failures, 0) }

// budget reads the loop of a review. A window that the user opened since starts afresh.
func budget(review Record, failed bool, windows []*jsondoc.Object) Budget {
	loop := review.Child("loop_info")
	b := Budget{Window: max(loop.Int("recovery_window"), 1)}
	if failed {
		b.Failures = max(loop.Int("current_cycle"), 1)
		if review.Bool(LearnerKey) {
			b.Failures-- // the cycle counts this review too
		}
	}
	for _, window := range windows {
		if number := window.Int("recovery_window"); number > b.Window {
			b = Budget{Window: number}
		}
	}
	return b
}

// TaskBudget counts a task's failed audits, and each commit since whose latest test run failed.
func TaskBudget(verdict *Verdict, evidence *Evidence) Budget {
	// An auditor that did not answer costs no round.
	auditFailed := verdict.Fails() && (verdict.Overall() == Failed || verdict.Escalated())
	b := budget(verdict.Record, auditFailed, evidence.Children("windows"))
	failing := map[string]bool{}
	for _, run := range evidence.Runs() {
		sinceAudit := run.Int("recovery_window") == b.Window && run.Int("after_cycle") == verdict.Int("cycle")
		if sinceAudit && run.Commit() != verdict.Commit() && !run.Bool("no_changes") {
			failing[run.Commit()] = run.Status() == RunFailed && !run.Bool(LearnerKey)
		}
	}
	for _, failed := range failing {
		if failed {
			b.Failures++
		}
	}
	// Each conflict follows a pass, which restarts the count above, so they have their own.
	conflicted := map[string]bool{}
	for _, conflict := range evidence.Children("conflicts") {
		if conflict.Int("recovery_window") == b.Window {
			conflicted[conflict.Text("sha")] = true
		}
	}
	if len(conflicted) > MaxRounds {
		b.Failures = MaxRounds + 1
	}
	return b
}

// Budget counts the failed rounds of a phase pass.
func (p *Pass) Budget() Budget {
	b := budget(p.Record, p.Status() == PassFindings || p.Status() == Checkpoint, p.Children("windows"))
	if p.Status() == Checkpoint {
		b.Failures = MaxRounds + 1
	}
	return b
}

// WithWindow is the pass with another recovery window opened.
func (p *Pass) WithWindow(window int, reason, timestamp string) *jsondoc.Object {
	return withWindow(p.Set("status", PassFindings), window, reason, timestamp)
}

func withWindow(file *jsondoc.Object, window int, reason, timestamp string) *jsondoc.Object {
	file.Append("windows", jsondoc.New("recovery_window", window, "reason", reason, "timestamp", timestamp))
	return file
}

// loop is the "loop_info" of the review that comes next.
func (b Budget) loop() *jsondoc.Object {
	return jsondoc.New("current_cycle", b.Failures+1, "max_cycles", MaxRounds,
		"cycles_remaining", max(MaxRounds-b.Failures, 0), "recovery_window", b.Window)
}
