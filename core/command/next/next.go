// Package next works out, from the files and git alone, what can be done now.
// It offers a command only after asking the gate that the command will ask.
package next

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/structure"
	"pocketto/core/events/delivery"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// Outlook is what can be done with a plan now.
type Outlook struct {
	*load.Plan
	Steps    []step.Step
	Ready    []*execlog.Task // the tasks that can start, critical path first
	Group    []string        // those that run side by side, in worktrees
	Warnings diag.List
	serial   bool
	// resumesMerge is set when what git has under way is an interrupted merge of ours.
	resumesMerge bool
}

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
	o, err := Look(site, serial)
	if err != nil {
		return nil, err
	}
	result := &Result{PlanDir: site.Typed, State: o.State(), Ready: execlog.IDs(o.Ready), Group: o.Group, feature: o.Feature()}
	result.Warnings = o.Warnings
	if o.Log != nil && o.Log.Open() != nil {
		order := o.Log.Open().Order()
		result.Phase, result.phaseKey = &order, o.Log.Open().Key()
	}
	for _, offered := range o.Steps {
		result.Steps = append(result.Steps, spell(offered, o.Shell, o.Show))
	}
	return result, nil
}

// State is who can go on.
func (o *Outlook) State() step.State {
	switch {
	case slices.ContainsFunc(o.Steps, step.Step.ForAgent):
		return step.Ready
	case len(o.Steps) > 0:
		return step.Waiting
	case o.Log.Status() == execlog.Abandoned:
		return step.Abandoned
	}
	return step.Closed
}

// Look works out a plan's steps; those that an agent can take come first.
func Look(site *locate.Site, serial bool) (*Outlook, error) {
	o, err := look(site, serial)
	if err == nil && (len(o.Steps) == 0 || o.resumesMerge) {
		return o, nil
	}
	// In the middle of a rebase or the like, whatever seems due or amiss may be git's doing.
	refusal := site.NeedRest()
	switch {
	case refusal == nil:
		return o, err
	case o == nil:
		return nil, refusal
	}
	o.Steps, o.Ready, o.Group = nil, nil, nil
	return o, o.offerUnless(step.Step{}, refusal)
}

func look(site *locate.Site, serial bool) (*Outlook, error) {
	log, err := read.Log(site.W, site.Dir)
	if err != nil {
		return nil, err
	}
	o := &Outlook{serial: serial}
	if o.Plan, err = load.WithLog(site, log); err != nil {
		return nil, err
	}
	switch {
	case log == nil:
		if !o.recover(site.VanishedLog()) {
			err = o.beforeStart()
		}
	case log.Status() == execlog.Abandoned:
	case o.recover(site.WoundBackLog()) || o.recover(o.LostJournal()):
	default:
		learning := o.learning()
		o.serial = serial || learning
		if err = site.Usable(log); err == nil {
			err = o.execution()
		}
		if learning {
			o.teach()
		}
		if err == nil {
			err = o.offerCommit()
		}
	}
	step.Sort(o.Steps)
	return o, err
}

// offer adds a step, or in its place what would refuse it.
func (o *Outlook) offer(offered step.Step, findings diag.List) {
	if findings.Err() != nil {
		offered = step.Step{Kind: step.Attention, Subject: offered.Subject, Summary: findings.Lead().Message, Findings: findings}
	}
	o.Steps = append(o.Steps, offered)
}

func (o *Outlook) decide(kind step.Kind, subject string, decision decision.Decision, args ...string) step.Step {
	return step.Step{Kind: kind, Subject: subject, Summary: decision.Question, Decision: decision, Args: args}
}

func (o *Outlook) beforeStart() error {
	source, err := o.Source()
	if err != nil {
		return err
	}
	// pocketto-pi structures a plan that still says "draft".
	if source != nil && (o.Index == nil && !plan.Approved(source) || o.EditedSinceApproval(source)) {
		file := o.W.Show(source.Path)
		return o.offerUnless(o.decide(step.Approve, "", decision.Approve(file, source), "approve", file), structure.Refusal(o.Site, source, structure.Options{Strict: true}))
	}
	if stale, err := o.OutOfDate(source); err != nil || stale != nil && source != nil {
		return o.restructure(source, err)
	}
	if _, _, err = o.Outlines(); err == nil && o.Git == nil {
		err = o.NeedGit()
	}
	return o.offerUnless(o.decide(step.Start, "", decision.Starting(o.Arg(), o.Unapproved()), "log", "init", o.Arg()), err)
}

// offerUnless is offer for a refusal that comes as an error.
func (o *Outlook) offerUnless(offered step.Step, err error) error {
	if err != nil && diag.Of(err) == nil {
		return err
	}
	o.offer(offered, diag.Of(err))
	return nil
}

// restructure offers the mildest form of `structure` that would be accepted.
func (o *Outlook) restructure(source *store.Source, err error) error {
	if err != nil {
		return err
	}
	offered := step.Step{Kind: step.Structure, Summary: "Generate the task files from the plan as it now is", Args: []string{"structure", o.W.Show(source.Path)}}
	err = structure.Refusal(o.Site, source, structure.Options{})
	if refusal := diag.Of(err).Lead(); refusal != nil && strings.HasPrefix(refusal.Code, "ACTIVE_PLAN_") {
		offered.Summary, offered.Args = "Apply the edited plan, keeping progress", append(offered.Args, "--amend")
		err = structure.Refusal(o.Site, source, structure.Options{Amend: true})
	}
	return o.offerUnless(offered, err)
}

func (o *Outlook) execution() error {
	if err := o.deliveries(); err != nil {
		return err
	}
	if o.Log.Status() == execlog.Done {
		if closeCutShort(o.Site, o.Log) {
			return o.close("the closeout")
		}
		return nil
	}
	if stale, err := o.Stale(); stale != nil || err != nil {
		source, _ := o.Source()
		if source == nil && err == nil {
			return o.offerUnless(step.Step{}, stale)
		}
		return o.restructure(source, err)
	}
	if refusal := o.NeedGit(); refusal != nil {
		return o.offerUnless(step.Step{}, refusal)
	}
	awaiting, err := checkout.AwaitingHandoff(o.Plan)
	if err != nil {
		return err
	}
	phase := o.Log.Open()
	if awaiting != nil {
		phase = awaiting
	}
	if err := o.GatherWork(); err != nil {
		return err
	}
	if stopped, err := o.repository(phase, awaiting != nil); stopped || err != nil {
		return err
	}
	switch {
	case phase == nil:
		return o.close("the log")
	case awaiting != nil:
		return o.close(phase.Key())
	}
	return o.phase(phase)
}

// deliveries never holds the work up.
func (o *Outlook) deliveries() error {
	if !o.Registered() {
		return nil
	}
	j, _, err := o.Journal()
	if j == nil {
		o.Warnings.Add(warnings(err)...)
		return nil
	}
	spec, err := locate.At(o.W, o.Spec.Dir)
	if err == nil && gate.DrainDue(j, delivery.Circumstances(spec, j)) {
		o.offer(step.Step{Kind: step.Drain, Summary: "Deliver the waiting lifecycle events", Args: []string{"lifecycle", "drain", spec.Arg()}}, nil)
	} else if err == nil {
		o.Warnings.Add(delivery.Stuck(spec, j))
	}
	return err
}

func warnings(err error) diag.List {
	findings := diag.Of(err)
	for _, finding := range findings {
		finding.AsWarning()
	}
	return findings
}

func (o *Outlook) close(what string) error {
	closing, err := checkout.GatherClosing(o.Plan)
	if err == nil {
		err = gate.Close(o.Ledger, closing).Err()
	}
	return o.offerUnless(o.decide(step.Close, "", decision.Close(what, o.Arg()), "close", o.Arg()), err)
}
