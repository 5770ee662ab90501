// Package next works out, from the files and git alone, what can be done now.
// It offers a command only after asking the gate that the command will ask.
package next

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/closing"
	"pocketto/core/command/structure"
	"pocketto/core/events/delivery"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/decision"
)

// Outlook is what can be done with a plan now.
type Outlook struct {
	*load.Plan
	Steps    []Step
	Ready    []*execlog.Task // the tasks that can start, critical path first
	Group    []string        // those that run side by side, in worktrees
	Warnings diag.List
	serial   bool
	// resumesMerge is set when what git has under way is an interrupted merge of ours.
	resumesMerge bool
}

// Run answers `next`. With no folder, it takes the project's one active plan.
func Run(w *world.World, planDir string, serial bool) (*diag.Report, error) {
	report := &diag.Report{Data: jsondoc.New("planDir", nil, "state", "none", "phase", nil, "ready", []any{}, "group", []any{}, "steps", []any{})}
	site, err := find(w, planDir)
	if site == nil {
		report.Text.Line("No plan is active.")
		if vanished := locate.VanishedPlan(w, w.Dir); vanished != nil {
			report.Warnings.Add(vanished.AsWarning())
		} else if hint := opening(w); hint != "" {
			report.Data.Set("hint", hint)
			report.Text.Line("%s", hint)
		}
		return report, err
	}
	o, err := Look(site, serial)
	if err != nil {
		return nil, err
	}
	report.Warnings = o.Warnings
	report.Data.Set("planDir", site.Typed, "state", o.State(), "ready", execlog.IDs(o.Ready), "group", o.Group)
	headline := o.State()
	if o.Log != nil && o.Log.Open() != nil {
		report.Data.Set("phase", o.Log.Open().Order())
		headline = o.Log.Open().Key() + ", " + headline
	}
	report.Text.Line("%s: %s", o.Feature(), headline)
	for _, step := range o.Steps {
		report.Data.Append("steps", step.json(o.Shell, w.Show))
		step.Describe(&report.Text, o.Shell, w.Show, false)
	}
	return report, nil
}

// State is "ready" when an agent can go on, "waiting" when only the user can, "closed" or "abandoned".
func (o *Outlook) State() string {
	switch {
	case slices.ContainsFunc(o.Steps, func(step Step) bool { return !step.Users() }):
		return "ready"
	case len(o.Steps) > 0:
		return "waiting"
	case o.Log.Status() == execlog.Abandoned:
		return "abandoned"
	}
	return "closed"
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
	return o, o.offerUnless(Step{}, refusal)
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
	slices.SortStableFunc(o.Steps, func(a, b Step) int { return a.rank() - b.rank() })
	return o, err
}

// offer adds a step, or in its place what would refuse it.
func (o *Outlook) offer(step Step, findings diag.List) {
	if findings.Err() != nil {
		step = attention(step.Subject, findings)
	}
	o.Steps = append(o.Steps, step)
}

func (o *Outlook) decide(kind, subject string, decision decision.Decision, args ...string) Step {
	return Step{Kind: kind, Subject: subject, Summary: decision.Question, Decision: decision, Args: args}
}

func (o *Outlook) beforeStart() error {
	source, err := o.Source()
	if err != nil {
		return err
	}
	// pocketto-pi structures a plan that still says "draft".
	if source != nil && (o.Index == nil && !plan.Approved(source) || o.EditedSinceApproval(source)) {
		file := o.W.Show(source.Path)
		return o.offerUnless(o.decide("approve", "", decision.Approve(file, source), "approve", file), structure.Refusal(o.Site, source, structure.Options{Strict: true}))
	}
	if stale, err := o.OutOfDate(source); err != nil || stale != nil && source != nil {
		return o.restructure(source, err)
	}
	if _, _, err = o.Outlines(); err == nil && o.Git == nil {
		err = o.NeedGit()
	}
	return o.offerUnless(o.decide("start", "", decision.Starting(o.Arg(), o.Unapproved()), "log", "init", o.Arg()), err)
}

// offerUnless is offer for a refusal that comes as an error.
func (o *Outlook) offerUnless(step Step, err error) error {
	if err != nil && diag.Of(err) == nil {
		return err
	}
	o.offer(step, diag.Of(err))
	return nil
}

// restructure offers the mildest form of `structure` that would be accepted.
func (o *Outlook) restructure(source *store.Source, err error) error {
	if err != nil {
		return err
	}
	step := Step{Kind: "structure", Summary: "Generate the task files from the plan as it now is", Args: []string{"structure", o.W.Show(source.Path)}}
	err = structure.Refusal(o.Site, source, structure.Options{})
	if refusal := diag.Of(err).Lead(); refusal != nil && strings.HasPrefix(refusal.Code, "ACTIVE_PLAN_") {
		step.Summary, step.Args = "Apply the edited plan, keeping progress", append(step.Args, "--amend")
		err = structure.Refusal(o.Site, source, structure.Options{Amend: true})
	}
	return o.offerUnless(step, err)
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
			return o.offerUnless(Step{}, stale)
		}
		return o.restructure(source, err)
	}
	if refusal := o.NeedGit(); refusal != nil {
		return o.offerUnless(Step{}, refusal)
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
	if err == nil && delivery.Due(spec, j) {
		o.offer(Step{Kind: "drain", Summary: "Deliver the waiting lifecycle events", Args: []string{"lifecycle", "drain", spec.Arg()}}, nil)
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
	closing, err := closing.JudgeClosing(o.Plan)
	if err == nil {
		err = closing.Findings.Err()
	}
	return o.offerUnless(o.decide("close", "", decision.Close(what, o.Arg()), "close", o.Arg()), err)
}
