package gate

import (
	"cmp"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
)

// Breach is a finding against a log, with the rule of `check` that it falls under.
type Breach struct {
	*diag.Finding
	Under string
}

// Logged applies the rules to every claim that a log holds, however it came to hold it.
// With no history in the snapshot, wantsHistory says whether some rule could tell more with one.
func Logged(s *snapshot.Snapshot) (breaches []Breach, wantsHistory bool) {
	a := &logAudit{
		claim:    claim{Snapshot: s, logged: true, wantedHistory: &wantsHistory},
		borrowed: borrowedCommits(s),
		stated:   map[statement]*diag.Finding{},
	}
	for _, phase := range s.Log.Phases {
		a.add(phaseState, phaseBehindPlan(s.Ledger, phase))
		if isGated(s.Log) {
			a.gatedPhase(phase)
		} else {
			a.ungatedPhase(phase)
		}
	}
	if s.Log.Status() == execlog.Done && !isGated(s.Log) {
		// No command can change such a log, so an error would stand for ever.
		for _, breach := range a.breaches {
			breach.AsWarning().Remedy("nothing; the plan was closed before logs had gates")
		}
	}
	return a.breaches, wantsHistory
}

// The rules of `check` for findings that have no other.
const (
	taskState  = "task-state"
	phaseState = "phase-state"
)

const byHand = "only commands write the log; recover it from git"

func isGated(log *execlog.Log) bool { return log.Generation() == execlog.Pipeline }

// logAudit collects the breaches of one log.
type logAudit struct {
	claim
	borrowed map[*execlog.Task]*diag.Finding
	breaches []Breach
	stated   map[statement]*diag.Finding
}

// statement is what a finding says, and where.
type statement struct {
	diag.Place
	message string
}

// add keeps one of two findings that say the same, and it is an error if either was.
func (a *logAudit) add(under string, findings ...*diag.Finding) {
	for _, finding := range listOf(findings...) {
		said := statement{finding.Place, finding.Message}
		if earlier := a.stated[said]; earlier != nil {
			earlier.Warning = earlier.Warning && finding.Warning
			continue
		}
		a.stated[said] = finding
		a.breaches = append(a.breaches, Breach{finding, under})
	}
}

// audit applies every rule to a logged claim.
func audit[Claim any](a *logAudit, rules []rule[Claim], c Claim, fallback string) {
	for _, r := range rules {
		if r.onlyMoves {
			continue
		}
		findings := r.judge(c)
		if len(findings) > 0 && r.excused != nil && r.excused(c) {
			for _, finding := range findings {
				finding.AsWarning()
			}
		}
		a.add(cmp.Or(r.reportedAs, fallback), findings...)
	}
}

func (a *logAudit) gatedPhase(phase *execlog.Phase) {
	for _, task := range phase.Tasks {
		a.add(taskState, misshapenTask(a.Ledger, task))
		if task.IsDone() {
			logged := loggedDone(a.claim, task)
			logged.borrowed = a.borrowed[task]
			audit(a, doneRules, logged, taskState)
			a.add("user-pass", givenByUser(task.ID, a.Verdict(task).Record))
		}
	}
	for _, correction := range phase.Corrections {
		audit(a, correctionRules, loggedFix(a.claim, correction), taskState)
	}
	logged := reviewed{claim: a.claim, phase: phase, status: phase.Status()}
	if !phase.Reviewed() {
		// Closing will ask for these, so they are worth a warning now.
		for _, finding := range correctionsReviewed(logged) {
			a.add("verdict-stale", finding.AsWarning())
		}
		return
	}
	audit(a, phaseRules, logged, phaseState)
	if len(phase.Unfinished()) == 0 {
		a.add("user-pass", givenByUser(phase.Key(), a.Pass(phase).Record))
	}
}

// ungatedPhase is of an older pipeline, which had no gates. Only what contradicts itself counts there.
func (a *logAudit) ungatedPhase(phase *execlog.Phase) {
	if phase.Reviewed() {
		a.add(phaseState, tasksAreDone(reviewed{claim: a.claim, phase: phase, status: phase.Status()})...)
	}
	for _, task := range phase.Tasks {
		a.add(taskState, a.borrowed[task])
	}
}

// misshapenTask finds what no command would write, whatever the rules.
func misshapenTask(s *snapshot.Ledger, task *execlog.Task) *diag.Finding {
	switch {
	case task.Status() == execlog.Review:
		return impossibleTask(s, task, "is REVIEW, which only a phase can be")
	case !task.IsDone() && task.Text("done_sha") != "":
		return impossibleTask(s, task, "has a done_sha, but is "+task.Status())
	case task.IsDone() && !git.IsID(task.Commit()):
		return impossibleTask(s, task, "is DONE without the id of a commit")
	}
	return nil
}

func impossibleTask(s *snapshot.Ledger, task *execlog.Task, problem string) *diag.Finding {
	return diag.Fail("TASK_STATE", "%s %s", task.ID, problem).At(s.Log.Where(task.Object, "status")).Remedy(byHand)
}

func phaseBehindPlan(s *snapshot.Ledger, phase *execlog.Phase) *diag.Finding {
	if s.Log.Status() != execlog.Done || phase.Status() == execlog.Done {
		return nil
	}
	return diag.Fail("PHASE_STATE", "the plan is DONE, but phase %d is %s", phase.Order(), phase.Status()).
		At(s.Log.Where(phase.Object, "status")).Remedy(byHand)
}

// untrusted is the way out of a log that contradicts itself.
func untrusted(s *snapshot.Ledger) string {
	if s.Log.Status() == execlog.Done {
		return byHand
	}
	return "recover the log from git, or give the plan up: " + s.Command("abandon", s.Arg(), "--reason", "<why>")
}

func givenByUser(subject string, record review.Record) *diag.Finding {
	if record.ByUser() == "" {
		return nil
	}
	const longestReason = 200
	reason := diag.Shorten(record.ByUser(), longestReason)
	return diag.Warn("user-pass", "the user passed %s, with no auditor: %s", subject, reason).
		At(record.Where("by_user")).Remedy("nothing, if that was meant")
}
