package next

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/rules/step"
)

// recover offers the way back to a vanished record, which may be nil, and reports whether there is one.
func (o *Outlook) recover(vanished *locate.Vanished) bool {
	switch {
	case vanished == nil:
		return false
	case vanished.Restore != nil:
		summary := "Bring back the lost records: " + vanished.Refusal.Message
		o.offer(step.Step{Kind: step.Restore, Summary: summary, Args: vanished.Restore}, nil)
	default:
		o.offer(step.Step{}, diag.List{vanished.Refusal})
	}
	return true
}

// offerCommit adds the commit of the records, before a phase's work begins and whenever the user is next.
// It is offered beside the other steps, and not again after git has turned the same records down.
func (o *Outlook) offerCommit() error {
	if o.Git == nil || !o.atRest() {
		return nil
	}
	uncommitted, err := checkout.UncommittedRecords(o.Plan)
	if uncommitted.Records == nil {
		return err
	}
	args := []string{"records", "commit", o.Arg()}
	if checkout.GivenUpOn(o.Site, uncommitted.Records) {
		o.Warnings.Add(diag.Warn("records-uncommitted", "the plan's records could not be committed").In(o.Dir).
			Remedy("the work goes on; to try again: %s", o.Command(args...)))
		return nil
	}
	o.offer(step.Step{Kind: step.Commit, Summary: "Commit the plan's records", Args: args}, nil)
	return nil
}

func (o *Outlook) atRest() bool {
	// A delivery is about to change the journal, and the others mean that the checkout is unfit for a commit.
	unsettled := func(offered step.Step) bool {
		return offered.Kind.Unsettles()
	}
	if slices.ContainsFunc(o.Steps, unsettled) {
		return false
	}
	if o.Log.Status() == execlog.Done {
		underway, _ := o.Git.Stopped()
		return len(o.Steps) == 0 && underway.Operation == "" && o.RanHere()
	}
	// An unfinished handoff makes the commit itself.
	if awaiting, _ := checkout.AwaitingHandoff(o.Plan); awaiting != nil || o.Snapshot == nil || o.History == nil || o.History.Head == "" {
		return false
	}
	agentsBusy := slices.ContainsFunc(o.Steps, func(offered step.Step) bool { return !offered.ForUser() })
	return !agentsBusy || o.untouched(o.Log.Open())
}

// untouched reports a phase, which may be nil, of which nothing is committed, tested or logged yet.
func (o *Outlook) untouched(phase *execlog.Phase) bool {
	begun := func(task *execlog.Task) bool {
		return o.InWorktree(task) != nil || !o.Evidence(task).Missing() || !o.Verdict(task).Missing()
	}
	return phase != nil && !phase.Started() && !slices.ContainsFunc(phase.Tasks, begun) && len(o.History.Stray()) == 0
}

type closedPlan struct {
	*locate.Site
	log *execlog.Log
}

// withUncommittedRecords is the newest of some closed plans whose records are not all committed, or nil.
func withUncommittedRecords(closed []closedPlan) *locate.Site {
	if len(closed) == 0 {
		return nil
	}
	dirt, _ := closed[0].Git.Status()
	for _, plan := range slices.Backward(closed) {
		touched := func(d git.Dirt) bool { return strings.Contains("/"+d.Path, "/"+plan.ID()+"/") }
		if !slices.ContainsFunc(dirt, touched) {
			continue
		}
		s, err := load.WithLog(plan.Site, plan.log)
		if err != nil {
			continue
		}
		if sorted, _ := checkout.SortDirt(s, dirt); sorted.Records != nil && !checkout.GivenUpOn(s.Site, sorted.Records) {
			return s.Site
		}
	}
	return nil
}
