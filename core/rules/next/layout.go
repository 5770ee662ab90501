package next

import (
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/format/plan"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/step"
)

// beforeStart takes a plan with no log through its approval and its layout to its start.
func (p *planner) beforeStart() error {
	text, err := p.facts.PlanText.get(Need{Topic: PlanText})
	if err != nil {
		return err
	}
	source := text.Source
	if source == nil {
		return p.startLog(nil)
	}
	// pocketto-pi structures a plan that still says "draft", so one with a layout needs no approval.
	draft := !plan.Approved(source)
	switch {
	case text.Edited || draft && p.Index == nil:
		return p.approve(source)
	case text.Outdated != nil:
		return p.restructure(source)
	case draft:
		return p.startLog(source)
	}
	return p.startLog(nil)
}

func (p *planner) approve(source *store.Source) error {
	findings, err := p.facts.StrictStructure.get(Need{Topic: StrictStructure})
	if err != nil {
		return err
	}
	file := p.Show(source.Path)
	p.offer(ask(step.Approve, "", decision.Approve(file, source), "approve", file), findings)
	return nil
}

// startLog asks for execution to begin. Unapproved is the plan's text, if the user has not seen it as it is.
func (p *planner) startLog(unapproved *store.Source) error {
	findings, err := p.facts.Outlines.get(Need{Topic: Outlines})
	if err != nil {
		return err
	}
	if findings == nil {
		findings.Add(p.NeedGit())
	}
	p.offer(ask(step.Start, "", decision.Starting(p.Arg(), unapproved), "log", "init", p.Arg()), findings)
	return nil
}

// fillInTasks is for a phase whose log lists none.
func (p *planner) fillInTasks() error {
	findings, err := p.facts.Outlines.get(Need{Topic: Outlines})
	if err != nil {
		return err
	}
	args := []string{"log", "init", p.Arg()}
	p.offer(step.Step{Kind: step.Start, Summary: "Fill in the phase's tasks", Args: args}, findings)
	return nil
}

// restructure offers the mildest form of `structure` that would be accepted.
func (p *planner) restructure(source *store.Source) error {
	findings, err := p.facts.Structure.get(Need{Topic: Structure})
	if err != nil {
		return err
	}
	summary := "Generate the task files from the plan as it now is"
	args := []string{"structure", p.Show(source.Path)}
	refusal := findings.Lead()
	wouldLoseProgress := refusal != nil && strings.HasPrefix(refusal.Code, "ACTIVE_PLAN_")
	if wouldLoseProgress {
		findings, err = p.facts.Amendment.get(Need{Topic: Amendment})
		if err != nil {
			return err
		}
		summary, args = "Apply the edited plan, keeping progress", append(args, "--amend")
	}
	offered := step.Step{Kind: step.Structure, Summary: summary, Args: args}
	if text, _ := p.facts.PlanText.get(Need{Topic: PlanText}); text.Change != decision.None {
		offered = ask(step.Structure, "", text.Change, args...)
	}
	p.offer(offered, findings)
	return nil
}
