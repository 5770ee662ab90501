package next

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// repository deals with the first thing that makes the checkout unfit for a phase, which may be nil.
func (p *planner) repository(phase *execlog.Phase) (unfit bool, err error) {
	checks := []func(*execlog.Phase) (bool, error){p.interruptedMerge, p.wrongPlace, p.rewritten, p.spentWorktrees}
	for _, check := range checks {
		unfit, err = check(phase)
		if unfit || err != nil {
			break
		}
	}
	return unfit, err
}

func (p *planner) interruptedMerge(*execlog.Phase) (bool, error) {
	tree, err := p.facts.InterruptedMerge.get(Need{Topic: InterruptedMerge})
	if err != nil || tree == nil {
		return false, err
	}
	p.outlook.resumesMerge = true
	p.offer(p.mergeStep(tree.ID), nil)
	return true, nil
}

// wrongPlace finds a checkout that is off the phase's branch, or whose history cannot be followed.
func (p *planner) wrongPlace(phase *execlog.Phase) (bool, error) {
	var findings diag.List
	if phase != nil && !p.handingOff {
		findings.Add(gate.OnPhaseBranch(p.Snapshot, phase))
	}
	if len(findings) == 0 {
		findings = gate.Relinking(p.Snapshot, "", "")
	}
	if len(findings) > 0 {
		p.refuse("", findings...)
	}
	return len(findings) > 0, nil
}

// rewritten finds recorded commits that history has lost. With every phase closed, that no longer matters.
func (p *planner) rewritten(phase *execlog.Phase) (bool, error) {
	if phase == nil || p.handingOff && p.History.Branch != phase.Branch() {
		return false, nil
	}
	successors, err := p.facts.Successors.get(Need{Topic: Successors})
	if err != nil || len(successors) == 0 {
		return false, err
	}
	p.relink(successors)
	return true, nil
}

func (p *planner) relink(successors []history.Successor) {
	hasTwin := func(successor history.Successor) bool { return successor.Commit != "" }
	if slices.ContainsFunc(successors, hasTwin) {
		const summary = "History was rewritten; follow the recorded commits to their twins"
		p.offer(step.Step{Kind: step.Relink, Summary: summary, Args: []string{"log", "relink", p.Arg()}}, nil)
		return
	}
	args := gate.RelinkCommand(p.Snapshot, successors)
	if args == nil {
		p.refuse("", gate.Unmatched(p.Snapshot, successors))
		return
	}
	guess := args[slices.Index(args, "--to")+1]
	offered := ask(step.Relink, "", decision.Relink(guess), args...)
	lacking := diag.Some(history.Labels(successors))
	offered.Summary = "This branch lacks the commit of " + lacking + ". If it is the right branch: " + offered.Summary
	p.offer(offered, nil)
}

// spentWorktrees cleans a group up as a whole, once none of it is still at work.
func (p *planner) spentWorktrees(phase *execlog.Phase) (bool, error) {
	atWork := func(tree *snapshot.Worktree) bool {
		task := p.Log.Task(tree.ID)
		return task != nil && !task.IsDone() && task.Status() != execlog.Blocked
	}
	trees := p.Worktrees()
	if len(trees) == 0 || slices.ContainsFunc(trees, atWork) {
		return false, nil
	}
	leftovers, err := p.facts.Leftovers.get(Need{Topic: Leftovers})
	if err != nil {
		return false, err
	}
	removable, _ := gate.Clean(p.Snapshot, leftovers)
	if len(removable) == 0 {
		return false, nil
	}
	args := []string{"worktree", "clean", p.Arg()}
	p.offer(step.Step{Kind: step.Clean, Summary: "Remove the worktrees whose work is merged", Args: args}, nil)
	p.outlook.Ready = p.ready(phase)
	p.blockers(phase)
	return true, nil
}
