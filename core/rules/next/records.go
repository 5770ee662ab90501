package next

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// restore offers the way back to a lost record.
func (p *planner) restore(loss *Loss) {
	if loss.Restore == nil {
		p.refuse("", loss.Refusal)
		return
	}
	summary := "Bring back the lost records: " + loss.Refusal.Message
	p.offer(step.Step{Kind: step.Restore, Summary: summary, Args: loss.Restore}, nil)
}

// deliveries never holds the work up.
func (p *planner) deliveries() error {
	events, err := p.facts.Events.get(Need{Topic: Events})
	if err != nil {
		return err
	}
	if !gate.DrainDue(events.Journal, events.Delivery) {
		p.outlook.Warnings.Add(events.Warnings...)
		return nil
	}
	args := []string{"lifecycle", "drain", events.SpecDir}
	p.offer(step.Step{Kind: step.Drain, Summary: "Deliver the waiting lifecycle events", Args: args}, nil)
	return nil
}

func (p *planner) afterClose() error {
	account, err := p.facts.Closeout.get(Need{Topic: Closeout})
	if err != nil || !CloseCutShort(p.Log, account) {
		return err
	}
	return p.close(decision.Close("the closeout", p.Arg()))
}

// CloseCutShort reports that the closeout of a closed log, which may be nil,
// has our section of the last phase, but not the plan's.
func CloseCutShort(closed *execlog.Log, account *closeout.Closeout) bool {
	if account == nil || len(closed.Phases) == 0 {
		return false
	}
	last := closed.Phases[len(closed.Phases)-1]
	return account.Has("end-"+last.Key()) && !account.Has(closeout.PlanKey)
}

// commitRecords adds the commit of the records, before a phase's work begins and whenever the user is next.
// It is offered beside the other steps, and not again after git has turned the same records down.
func (p *planner) commitRecords() error {
	due, err := p.timeToCommit()
	if err != nil || !due {
		return err
	}
	records, err := p.facts.Records.get(Need{Topic: Records})
	if err != nil || len(records.Paths) == 0 {
		return err
	}
	args := []string{"records", "commit", p.Arg()}
	if records.GivenUp {
		warning := diag.Warn("records-uncommitted", "the plan's records could not be committed").In(p.Dir)
		p.outlook.Warnings.Add(warning.Remedy("the work goes on; to try again: %s", p.Command(args...)))
		return nil
	}
	p.offer(step.Step{Kind: step.Commit, Summary: "Commit the plan's records", Args: args}, nil)
	return nil
}

func (p *planner) timeToCommit() (bool, error) {
	unsettled := p.offers(func(s step.Step) bool { return s.Kind.Unsettles() })
	closed := p.Log.Status() == execlog.Done
	switch {
	case !p.facts.HasGit || unsettled:
		return false, nil
	case closed && len(p.outlook.Steps) == 0:
		return p.facts.Resting.get(Need{Topic: Resting})
	case p.Snapshot == nil || p.History.Head == "":
		return false, nil
	case p.handingOff: // which makes the commit itself
		return false, nil
	}
	return !p.offers(step.Step.ForAgent) || p.untouched(p.Log.Open()), nil
}

// untouched reports a phase, which may be nil, of which nothing is committed, tested or logged yet.
func (p *planner) untouched(phase *execlog.Phase) bool {
	if phase == nil || phase.Started() {
		return false
	}
	begun := func(task *execlog.Task) bool {
		return p.InWorktree(task) != nil || !p.Evidence(task).Missing() || !p.Verdict(task).Missing()
	}
	return !slices.ContainsFunc(phase.Tasks, begun) && len(p.History.Stray()) == 0
}
