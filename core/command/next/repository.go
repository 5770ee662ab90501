package next

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// repository deals with whatever makes the checkout unfit for the plan, and reports whether it had to.
func (o *Outlook) repository(phase *execlog.Phase, handingOff bool) (stopped bool, err error) {
	for _, tree := range o.Worktrees() {
		ours, failure := checkout.Interrupted(o.Plan, tree)
		if failure != nil {
			return false, failure
		}
		if ours {
			o.resumesMerge = true
			o.offer(o.mergeStep(tree.ID), nil)
			return true, nil
		}
	}
	var findings diag.List
	if phase != nil && !handingOff {
		findings.Add(gate.OnPhaseBranch(o.Snapshot, phase))
	}
	if len(findings) == 0 {
		findings = gate.Relinking(o.Snapshot, "", "")
	}
	if len(findings) > 0 {
		o.offer(step.Step{}, findings)
		return true, nil
	}
	// With every phase closed, history no longer matters.
	if phase != nil && (!handingOff || o.History.Branch == phase.Branch()) {
		successors, err := o.History.Successors(o.Git, o.Declared)
		if err != nil || len(successors) > 0 {
			o.relink(successors)
			return true, err
		}
	}
	// A group is cleaned up as a whole, once none of it is still at work.
	if slices.ContainsFunc(o.Worktrees(), func(tree *snapshot.Worktree) bool {
		task := o.Log.Task(tree.ID)
		return task != nil && !task.IsDone() && task.Status() != execlog.Blocked
	}) {
		return false, nil
	}
	leftovers, err := checkout.Leftovers(o.Plan, gate.Spent(o.Snapshot), gate.Disposable)
	removable, _ := gate.Clean(o.Snapshot, leftovers)
	if len(removable) > 0 {
		o.offer(step.Step{Kind: step.Clean, Summary: "Remove the worktrees whose work is merged", Args: []string{"worktree", "clean", o.Arg()}}, nil)
		o.Ready = o.startable(phase)
		o.blockers(phase)
		return true, err
	}
	return false, err
}

func (o *Outlook) startable(phase *execlog.Phase) []*execlog.Task {
	if phase == nil || phase.Status() == execlog.Blocked {
		return nil
	}
	return slices.DeleteFunc(o.Startable(phase), o.Manual)
}

func (o *Outlook) relink(successors []history.Successor) {
	if slices.ContainsFunc(successors, func(s history.Successor) bool { return s.Commit != "" }) {
		o.offer(step.Step{Kind: step.Relink, Summary: "History was rewritten; follow the recorded commits to their twins", Args: []string{"log", "relink", o.Arg()}}, nil)
	} else if len(successors) > 0 {
		args := gate.RelinkCommand(o.Snapshot, successors)
		if args == nil {
			o.offer(step.Step{}, diag.List{gate.Unmatched(o.Snapshot, successors)})
			return
		}
		offered := o.decide(step.Relink, "", decision.Relink(args[slices.Index(args, "--to")+1]), args...)
		offered.Summary = "This branch lacks the commit of " + diag.Some(history.Labels(successors)) + ". If it is the right branch: " + offered.Summary
		o.offer(offered, nil)
	}
}
