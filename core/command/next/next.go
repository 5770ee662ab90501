// Package next answers `next`: it finds the plan, reads the facts that rules/next asks for, and prints the outlook.
package next

import (
	"errors"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	rule "pocketto/core/rules/next"
	"pocketto/core/rules/step"
)

// Run answers `next`. With no folder, it takes the project's one active plan.
func Run(w *world.World, planDir string, serial bool) (*Result, error) {
	site, err := find(w, planDir)
	if site != nil {
		return Of(site, serial)
	}
	result := &Result{State: step.NoPlan}
	if vanished := locate.VanishedPlan(w, w.Dir); vanished != nil {
		result.Warnings.Add(vanished.AsWarning())
	} else {
		result.Hint = opening(w)
	}
	return result, err
}

// Of answers `next` for a plan that is already found.
func Of(site *locate.Site, serial bool) (*Result, error) {
	plan, err := open(site)
	if err != nil {
		// A rebase may have taken the log away, or left it in conflict.
		if unrest := site.NeedRest(); unrest != nil {
			return nil, unrest
		}
		return nil, err
	}
	outlook, err := decide(plan, serial)
	if err == nil && !outlook.AssumesRest() {
		return resultOf(plan, outlook), nil
	}
	unrest := site.NeedRest()
	switch {
	case diag.Of(unrest) != nil:
		outlook = outlook.HeldUp(diag.Of(unrest))
	case unrest != nil:
		return nil, unrest
	case err != nil:
		return nil, err
	}
	return resultOf(plan, outlook), nil
}

func open(site *locate.Site) (*load.Plan, error) {
	log, err := read.Log(site.W, site.Dir)
	if err != nil {
		return nil, err
	}
	return load.WithLog(site, log)
}

// decide asks the rule until it lacks nothing.
func decide(plan *load.Plan, serial bool) (rule.Outlook, error) {
	type question struct {
		topic rule.Topic
		id    string
	}
	facts := &rule.Facts{Ledger: plan.Ledger, HasGit: plan.Git != nil, Serial: serial}
	answered := map[question]bool{}
	for {
		outlook, err := rule.Decide(facts)
		var need *rule.Need
		// To be asked twice is a fault of ours, which must not become an endless loop.
		if !errors.As(err, &need) || answered[question{need.Topic, need.ID}] {
			return outlook, err
		}
		answered[question{need.Topic, need.ID}] = true
		if err := supply(plan, facts, need); err != nil {
			return outlook, err
		}
	}
}

func resultOf(plan *load.Plan, outlook rule.Outlook) *Result {
	result := &Result{
		Outcome: diag.Outcome{Warnings: outlook.Warnings},
		PlanDir: plan.Typed,
		State:   outlook.State,
		Ready:   execlog.IDs(outlook.Ready),
		Group:   outlook.Group,
		feature: plan.Feature(),
	}
	if plan.Log != nil && plan.Log.Open() != nil {
		order := plan.Log.Open().Order()
		result.Phase, result.phaseKey = &order, plan.Log.Open().Key()
	}
	for _, offered := range outlook.Steps {
		result.Steps = append(result.Steps, spell(offered, plan.Shell, plan.Show))
	}
	return result
}
