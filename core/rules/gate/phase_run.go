package gate

// Tasks that are green alone can be red together. So a phase has test runs of its own, of every
// finished task's commands and the project's suite. Only the latest counts. It stands while the code
// is the same and nothing more is demanded of it, and a failure binds until a later run passes.

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// PhaseVerifyCommand runs a phase's tests.
func PhaseVerifyCommand(s *snapshot.Ledger, phase *execlog.Phase) []string {
	return []string{"verify", s.Arg(), phase.Key()}
}

// PhaseVerify judges running a phase's tests, given what is uncommitted in the main checkout.
func PhaseVerify(s *snapshot.Snapshot, phase *execlog.Phase, dirt []string) diag.List {
	if refusal := phaseOpen(s, phase); refusal != nil {
		return listOf(refusal)
	}
	findings := listOf(earlierPhases(s.Ledger, phase), OnPhaseBranch(s, phase), s.PhaseEvidence(phase).Problem)
	findings.Add(HasTasks(s.Ledger, phase), Uncommitted(dirt), NeedCommit(s))
	return findings
}

// Demand is all that can outdate a phase's run on the same code: a command
// that is new or retired, and a failure of a finished task's own tests.
func Demand(s *snapshot.Snapshot, phase *execlog.Phase) review.Demand {
	var commands []string
	for _, task := range s.Log.Tasks {
		if !task.IsDone() {
			continue
		}
		if packet, _ := s.Packet(task); packet != nil {
			commands = append(commands, packet.Commands()...)
		}
	}
	slices.Sort(commands)
	parts := append(slices.Compact(commands), strconv.Itoa(len(s.Retirements())))
	const digits = 12
	return review.Demand{Commands: store.Hash(strings.Join(parts, "\x00"))[:digits], Failures: taskFailures(s, phase)}
}

// taskFailures names the latest run of each finished task, where that failed.
func taskFailures(s *snapshot.Snapshot, phase *execlog.Phase) (runs []string) {
	for _, task := range phase.Tasks {
		if evidence := s.Evidence(task); task.IsDone() && hasFailed(evidence.Latest()) {
			runs = append(runs, task.ID+" run "+strconv.Itoa(len(evidence.Runs())))
		}
	}
	return runs
}

// PresentRun is the phase's run of the code as it is. Its Object is nil when there is none.
func PresentRun(s *snapshot.Snapshot, phase *execlog.Phase) review.Run {
	run := s.PhaseEvidence(phase).Latest()
	if s.History.SameCode(run.Commit(), s.History.Head) && run.Meets(Demand(s, phase)) {
		return run
	}
	return review.Run{}
}

// PhaseFails reports that the code as it is has failed the phase's run.
func PhaseFails(s *snapshot.Snapshot, phase *execlog.Phase) bool {
	return hasFailed(s.PhaseEvidence(phase).Latest()) && hasFailed(PresentRun(s, phase))
}

// PhaseGreen refuses a phase whose code, as it is, has not passed its run.
func PhaseGreen(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	evidence, run := s.PhaseEvidence(phase), PresentRun(s, phase)
	switch {
	case evidence.Problem != nil || run.Green():
		return evidence.Problem
	case hasFailed(run):
		return phaseFailing(s, phase, run)
	}
	return phaseUntested(s, phase, "the code as it is now")
}

func phaseFailing(s *snapshot.Snapshot, phase *execlog.Phase, run review.Run) *diag.Finding {
	return diag.Fail("TESTS_FAILING", "the latest test run of %s, at %s, failed", phase.Key(), git.Short(run.Commit())).
		In(s.PhaseEvidence(phase).Path).
		Remedy("have it corrected, as %s says, and run: %s",
			s.Command("next", s.Arg()), s.Command(PhaseVerifyCommand(s.Ledger, phase)...))
}

func phaseUntested(s *snapshot.Snapshot, phase *execlog.Phase, what string) *diag.Finding {
	return diag.Fail("PHASE_NOT_VERIFIED", "the tests of %s have not passed on %s", phase.Key(), what).
		In(s.PhaseEvidence(phase).Path).Remedy("%s", s.Command(PhaseVerifyCommand(s.Ledger, phase)...))
}

// ClosesUntested reports a phase that an earlier release put in REVIEW, and of which no failure is known.
func ClosesUntested(s *snapshot.Snapshot, phase *execlog.Phase) bool {
	fromEarlierRelease := phase.Status() == execlog.Review && !phase.Proven()
	return fromEarlierRelease && s.PhaseEvidence(phase).Missing() && taskFailures(s, phase) == nil
}

// PhaseRounds is the budget that `review reopen` means: that of the phase's tests, unless only the pass is stuck.
func PhaseRounds(s *snapshot.Snapshot, phase *execlog.Phase) (budget review.Budget, ofTests bool) {
	evidence, pass := s.PhaseEvidence(phase), s.Pass(phase).Budget()
	tests := evidence.PhaseBudget()
	if tests.Exhausted() || hasFailed(evidence.Latest()) && !pass.Exhausted() {
		return tests, true
	}
	return pass, false
}

func phaseIsGreen(r reviewed) diag.List {
	switch {
	case len(r.phase.Tasks) == 0 || len(r.phase.Unfinished()) > 0:
		return nil // which tasksAreDone refuses
	case r.logged:
		return listOf(phaseWasGreen(r))
	case ClosesUntested(r.Snapshot, r.phase):
		return nil
	case !r.hasHistory():
		return listOf(r.NeedGit())
	}
	return listOf(PhaseGreen(r.Snapshot, r.phase))
}

// phaseWasGreen looks back, since later work has moved the code on.
func phaseWasGreen(r reviewed) *diag.Finding {
	evidence := r.PhaseEvidence(r.phase)
	run := evidence.Latest()
	var refusal *diag.Finding
	switch {
	case evidence.Problem != nil:
		refusal = evidence.Problem
	case hasFailed(run):
		refusal = phaseFailing(r.Snapshot, r.phase, run)
	case evidence.Missing() && !r.phase.Proven():
	case !run.Green() || !run.Follows(taskFailures(r.Snapshot, r.phase)):
		refusal = phaseUntested(r.Snapshot, r.phase, "its code")
	case r.phase.Proven():
		if missed := r.missedBy(run); missed != "" {
			refusal = phaseUntested(r.Snapshot, r.phase, "the commit of "+missed)
		}
	}
	if refusal != nil && !stillOpen(r) {
		refusal.Remedy("%s", frozenFailure)
	}
	return refusal
}

// missedBy names work of the phase that came after a run, or is empty. Commits that are gone prove nothing.
func (r reviewed) missedBy(run review.Run) string {
	plainlyCovered := git.SameID(run.Commit(), r.Pass(r.phase).Commit()) && len(r.phase.Corrections) == 0
	if plainlyCovered || !r.hasHistory() || r.History.Stored(run.Commit()) == "" {
		return ""
	}
	h := r.History
	var newest *git.Commit
	var label string
	for _, record := range history.PhaseRecords(r.phase) {
		commit := h.Get(h.Stored(record.Stored))
		missed := commit != nil && h.Live(commit.ID) && !h.Covers(run.Commit(), record.Stored)
		if missed && (newest == nil || commit.Age < newest.Age) {
			newest, label = commit, record.Label()
		}
	}
	if newest == nil || h.SameCode(run.Commit(), newest.ID) {
		return ""
	}
	return label
}

// runWasOvertaken knows a phase in REVIEW that was green once. Closing will ask again.
func runWasOvertaken(r reviewed) bool {
	wasGreen := r.PhaseEvidence(r.phase).Last(review.Run.Green).Object != nil
	return stillOpen(r) && (wasGreen || !r.phase.Proven())
}
