package next

import (
	"pocketto/core/base/diag"
	"pocketto/core/command/structure"
	"pocketto/core/events/delivery"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
	rule "pocketto/core/rules/next"
)

// supply reads the one fact that is needed. After an error, the facts are not to be used.
func supply(s *load.Plan, facts *rule.Facts, need *rule.Need) (err error) {
	switch need.Topic {
	case rule.LostRecord:
		facts.LostRecord = rule.Known(lostRecord(s))
	case rule.Education:
		on, unreadable := s.Learning()
		facts.Education = rule.Known(rule.Profile{On: on, Warnings: warnings(unreadable)})
	case rule.Unusable:
		facts.Unusable = rule.Known(s.Usable(s.Log))
	case rule.Events:
		facts.Events, err = known(waitingEvents(s))
	case rule.Closeout:
		account, _ := read.Closeout(s.W, s.Dir)
		facts.Closeout = rule.Known(account)
	case rule.PlanText:
		facts.PlanText, err = known(planText(s))
	case rule.StrictStructure:
		facts.StrictStructure, err = known(structuring(s, structure.Options{Strict: true}))
	case rule.Structure:
		facts.Structure, err = known(structuring(s, structure.Options{}))
	case rule.Amendment:
		facts.Amendment, err = known(structuring(s, structure.Options{Amend: true}))
	case rule.Outlines:
		_, _, err = s.Outlines()
		facts.Outlines, err = known(refusal(err))
	case rule.AwaitingHandoff:
		facts.AwaitingHandoff, err = known(checkout.AwaitingHandoff(s))
	case rule.Snapshot:
		err = s.GatherWork()
		facts.Snapshot = rule.Known(s.Snapshot)
	case rule.InterruptedMerge:
		facts.InterruptedMerge, err = known(interruptedMerge(s))
	case rule.Successors:
		facts.Successors, err = known(s.History.Successors(s.Git, s.Declared))
	case rule.Leftovers:
		facts.Leftovers, err = known(checkout.Leftovers(s, gate.Spent(s.Snapshot), gate.Disposable))
	case rule.LostVerdict:
		facts.LostVerdict = rule.Known(lostVerdict(s, need.Tasks))
	case rule.Unmerged:
		facts.Unmerged.Set(need.ID, struct{}{})
		return s.ReadUnmerged(need.Work)
	case rule.Dirt:
		dirt, err := checkout.CodeDirt(s, need.Tree)
		facts.Dirt.Set(need.ID, dirt)
		return err
	case rule.Merge:
		merge, err := checkout.GatherMerge(s, need.Work)
		facts.Merge.Set(need.ID, merge)
		return err
	case rule.Setup:
		_, err = checkout.ReadSetup(s.Site)
		facts.Setup, err = known(refusal(err))
	case rule.Completion:
		facts.Completion = rule.Known(phaseEvent(s, need.Phase))
	case rule.Closing:
		facts.Closing, err = known(closure(s))
	case rule.Resting:
		underway, _ := s.Git.Stopped()
		facts.Resting = rule.Known(underway.Operation == "" && s.RanHere())
	case rule.Records:
		facts.Records, err = known(uncommittedRecords(s))
	}
	return err
}

func known[T any](value T, err error) (rule.Fact[T], error) { return rule.Known(value), err }

// refusal tells findings, which become a step, from a failure, which ends the command.
func refusal(err error) (diag.List, error) {
	if findings := diag.Of(err); findings != nil {
		return findings, nil
	}
	return nil, err
}

func warnings(err error) diag.List {
	findings := diag.Of(err)
	for _, finding := range findings {
		finding.AsWarning()
	}
	return findings
}

func lostRecord(s *load.Plan) *rule.Loss {
	if s.Log == nil {
		return lossOf(s.VanishedLog())
	}
	if woundBack := s.WoundBackLog(); woundBack != nil {
		return lossOf(woundBack)
	}
	return lossOf(s.LostJournal())
}

func lostVerdict(s *load.Plan, tasks []*execlog.Task) *rule.Loss {
	for _, task := range tasks {
		if vanished := s.LostPass(task); vanished != nil {
			return lossOf(vanished)
		}
	}
	return nil
}

func lossOf(vanished *locate.Vanished) *rule.Loss {
	if vanished == nil {
		return nil
	}
	return &rule.Loss{Refusal: vanished.Refusal, Restore: vanished.Restore}
}

func waitingEvents(s *load.Plan) (events rule.WaitingEvents, err error) {
	if !s.Registered() {
		return events, nil
	}
	j, _, unreadable := s.Journal()
	if j == nil {
		return rule.WaitingEvents{Warnings: warnings(unreadable)}, nil
	}
	spec, err := locate.At(s.W, s.Spec.Dir)
	if err != nil {
		return events, err
	}
	events = rule.WaitingEvents{Journal: j, SpecDir: spec.Arg(), Delivery: delivery.Circumstances(spec, j)}
	events.Warnings.Add(delivery.Stuck(spec, j))
	return events, nil
}

func planText(s *load.Plan) (text rule.Text, err error) {
	text.Source, err = s.Source()
	switch {
	case s.Log != nil:
		// Stale decides whether a plan in execution can do without its text.
		text.Outdated, err = s.Stale()
		if text.Outdated != nil && text.Source != nil {
			text.Change = structure.DecisionOf(s, text.Source)
		}
	case err == nil:
		text.Edited = text.Source != nil && s.EditedSinceApproval(text.Source)
		text.Outdated, err = s.OutOfDate(text.Source)
	}
	return text, err
}

func structuring(s *load.Plan, options structure.Options) (diag.List, error) {
	source, err := s.Source()
	if err != nil {
		return nil, err
	}
	return refusal(structure.Refusal(s.Site, source, options))
}

func interruptedMerge(s *load.Plan) (*snapshot.Worktree, error) {
	for _, tree := range s.Worktrees() {
		interrupted, err := checkout.Interrupted(s, tree)
		if interrupted || err != nil {
			return tree, err
		}
	}
	return nil, nil
}

func phaseEvent(s *load.Plan, phase *execlog.Phase) rule.PhaseEvent {
	j, _, err := s.Journal()
	if j == nil {
		return rule.PhaseEvent{Refusal: diag.Of(err)}
	}
	return rule.PhaseEvent{Completion: s.ReadCompletion(phase, j)}
}

func closure(s *load.Plan) (rule.Closure, error) {
	closing, err := checkout.GatherClosing(s)
	findings, err := refusal(err)
	return rule.Closure{Closing: closing, Refusal: findings}, err
}

func uncommittedRecords(s *load.Plan) (rule.UncommittedRecords, error) {
	uncommitted, err := checkout.UncommittedRecords(s)
	paths := uncommitted.Records
	return rule.UncommittedRecords{Paths: paths, GivenUp: paths != nil && checkout.GivenUpOn(s.Site, paths)}, err
}
