package next

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

func (o *Outlook) phase(phase *execlog.Phase) error {
	switch {
	case phase.Status() == execlog.Blocked:
		o.offer(o.unblock(phase.Key(), phase.Text("blocked_reason"), o.UpdateCommand(phase, execlog.Waiting)), nil)
		return nil
	case len(phase.Tasks) == 0:
		_, _, err := o.Outlines()
		return o.offerUnless(step.Step{Kind: step.Start, Summary: "Fill in the phase's tasks", Args: []string{"log", "init", o.Arg()}}, err)
	}
	// Finished work that no longer stands comes first: later tasks build on it.
	stale := slices.DeleteFunc(slices.Clone(phase.Tasks), func(task *execlog.Task) bool {
		return !task.IsDone() || phase.Status() == execlog.Done || task.Commit() != "" && gate.Fresh(o.Snapshot, task) == nil
	})
	if slices.ContainsFunc(stale, func(task *execlog.Task) bool { return o.recover(o.LostPass(task)) }) {
		return nil
	}
	if o.correction(phase, stale) {
		return nil
	}
	if len(stale) > 0 {
		return o.advance(o.Work(stale[0]))
	}
	if len(phase.Unfinished()) > 0 {
		return o.tasks(phase)
	}
	return o.pass(phase)
}

func (o *Outlook) unblock(subject, reason string, args []string) step.Step {
	return o.decide(step.Unblock, subject, decision.Unblock(subject, reason), args...)
}

// correction offers to record the oldest commit that can only be a fix to finished work.
func (o *Outlook) correction(phase *execlog.Phase, stale []*execlog.Task) bool {
	h := o.History
	var fixing *execlog.Task
	seen := ""
	if len(stale) > 0 && stale[0].Commit() != "" {
		run := o.Evidence(stale[0]).Latest()
		if o.Verdict(stale[0]).Fails() || run.Status() == review.RunFailed {
			fixing, seen = stale[0], run.Commit()
		}
	}
	for _, commit := range h.Stray() {
		if len(phase.Unfinished()) > 0 && (fixing == nil || h.Saw(seen, commit.ID)) {
			continue
		}
		task := fixing
		if task == nil {
			task = o.culprit(phase, commit)
		}
		if task != nil && gate.Correction(o.Snapshot, phase, commit.ID, task).Err() == nil {
			args := o.UpdateCommand(phase, "--correction", git.Short(commit.ID), "--for-task", task.ID)
			o.offer(step.Step{Kind: step.Correction, Subject: task.ID, Summary: "Record " + git.Short(commit.ID) + " as a correction to " + task.ID, Args: args}, nil)
			return true
		}
	}
	return false
}

// culprit is the owner of a fix's files, else the task that the pass blamed, else the last one.
func (o *Outlook) culprit(phase *execlog.Phase, commit *git.Commit) *execlog.Task {
	ids := o.History.Owners(o.History.Changed(commit.ID), commit.ID)
	for _, finding := range review.Blocking(o.Pass(phase).Findings()) {
		ids = append(ids, finding.Task)
	}
	for _, task := range slices.Backward(phase.Tasks) {
		ids = append(ids, task.ID)
	}
	for _, id := range ids {
		if task := o.Log.Task(id); task != nil && task.Commit() != "" {
			return task
		}
	}
	return nil
}

func (o *Outlook) pass(phase *execlog.Phase) error {
	key, pass := phase.Key(), o.Pass(phase)
	current := gate.PassCurrent(o.Snapshot, phase) == nil && len(gate.UnreviewedCorrections(o.Snapshot, phase)) == 0 &&
		(pass.Commit() == "" || len(o.History.Stray()) == 0 || o.History.Saw(pass.Commit(), gate.PhaseTip(o.Snapshot, phase)))
	record := []string{"review", "record", o.Arg(), key}
	retests, broken := gate.Retests(o.Snapshot, phase), gate.BrokenTasks(o.Snapshot, phase)
	untested := slices.IndexFunc(retests, func(r gate.Retest) bool { return r.Run.Object == nil })
	tested := untested < 0 && len(broken) == 0 || gate.RetestsWaived(o.Snapshot, phase)
	switch {
	case tested && phase.Status() == execlog.Review && (current || pass.Missing() && len(phase.Corrections) == 0):
		return o.close(key)
	case tested && current:
		findings := gate.PhaseStatus(o.Snapshot, phase, execlog.Review)
		j, _, err := o.Journal()
		if findings.Add(diag.Of(err)...); j != nil {
			findings.Add(gate.Completion(o.Snapshot, phase, o.ReadCompletion(phase, j))...)
		}
		o.offer(step.Step{Kind: step.Review, Subject: key, Summary: "Put " + key + " up for review", Args: o.UpdateCommand(phase, execlog.Review)}, findings)
	case pass.Budget().Exhausted():
		o.offer(o.checkpoint(key, pass.Findings(), review.Run{}), nil)
	case untested >= 0:
		return o.verify(o.Work(retests[untested].Task))
	case len(broken) > 0 && gate.Budget(o.Snapshot, broken[0].Task).Exhausted():
		offered := o.checkpoint(broken[0].Task.ID, nil, broken[0].Run)
		offered.Otherwise = []step.Alternative{o.accept(key)}
		o.offer(offered, nil)
	case tested && gate.PassSkippable(o.Snapshot, phase):
		o.offer(step.Step{Kind: step.SkipPass, Subject: key, Summary: "Record that a phase of one task needs no pass", Args: record}, gate.PhasePass(o.Snapshot, phase, nil, ""))
	case gate.PassNeedsFix(o.Snapshot, phase) || len(broken) > 0:
		o.offer(step.Step{
			Kind: step.Fix, Subject: key, Summary: "Give an implementer the findings of the pass of " + key, Role: step.Implementer,
			Args:      []string{"packet", o.Arg(), key, "--role", string(step.Implementer)},
			Otherwise: []step.Alternative{o.accept(key)},
		}, gate.PhasePass(o.Snapshot, phase, nil, ""))
	default:
		o.offer(step.Step{
			Kind: step.PhasePass, Subject: key, Summary: "Give a read-only reviewer the pass of " + key, Role: step.PhaseReviewer,
			Args: []string{"packet", o.Arg(), key, "--role", string(step.PhaseReviewer)},
			Then: append(record, "--sha", git.Short(o.History.Head), "--input", "-"),
		}, gate.PhasePass(o.Snapshot, phase, nil, ""))
	}
	return nil
}

func (o *Outlook) checkpoint(subject string, findings []review.Finding, run review.Run) step.Step {
	offered := o.decide(step.Checkpoint, subject, decision.Reopen(subject), gate.ReopenCommand(o.Ledger, subject)...)
	var open []string
	for _, failure := range run.Failures() {
		open = append(open, diag.Shorten(failure.Text("command"), 200)+" "+failure.Text("summary"))
	}
	for _, finding := range review.Blocking(findings) {
		open = append(open, diag.Shorten(finding.Summary(), 200))
	}
	if open != nil {
		offered.Summary += " Open: " + strings.Join(open[:min(len(open), 5)], "; ")
	}
	// No pass is accepted over a failing test.
	if run.Status() != review.RunFailed {
		offered.Otherwise = []step.Alternative{o.accept(subject)}
	}
	return offered
}

func (o *Outlook) accept(subject string) step.Alternative {
	return step.Alternative{Kind: step.IfAccept, When: "the user accepts the findings", Args: gate.ByUserCommand(o.Ledger, subject)}
}
