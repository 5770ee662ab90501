// Package next works out what can be done with a plan now.
//
// Nothing remembers where a run had got to. Each answer is made afresh from the plan's
// records and from git, so it holds after any interruption. The questions go from the
// outside in, and the first that finds something to do gives the answer: is a record lost,
// is the layout behind the plan, is the checkout fit for it, does finished work still
// stand, which tasks can go on, and is the phase through its pass? A command is offered
// only after the gate that it will ask has been asked. If that refuses, its findings are
// offered in the command's place.
//
// Many facts cost a git process, and most answers need few of them. So Decide starts with
// the ledger alone. When it comes to a fact that it lacks, it stops and returns a *Need.
// The caller reads that fact and asks again.
package next

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// Outlook is what can be done with a plan now.
type Outlook struct {
	State    step.State
	Steps    []step.Step     // those that an agent can take come first
	Ready    []*execlog.Task // the tasks that can start, critical path first
	Group    []string        // those that run side by side, in worktrees
	Warnings diag.List

	resumesMerge bool // what git has under way is an interrupted merge of ours
}

// AssumesRest reports an outlook that is void in the middle of a rebase or the like,
// when whatever seems due or amiss may be git's doing.
func (o Outlook) AssumesRest() bool { return len(o.Steps) > 0 && !o.resumesMerge }

// HeldUp is the outlook while git has something half done, which the findings describe.
func (o Outlook) HeldUp(findings diag.List) Outlook {
	return Outlook{State: step.Waiting, Steps: []step.Step{attention("", findings)}, Warnings: o.Warnings}
}

// planner is one attempt at an outlook.
type planner struct {
	*snapshot.Ledger
	*snapshot.Snapshot // nil until the questions reach the repository

	facts      *Facts
	outlook    Outlook
	serial     bool
	handingOff bool              // a phase is DONE, and its handoff has not run to its end
	lessons    map[string]string // by subject: how to word an implementer's step for a learner
}

// Decide gives a plan's outlook. The error is a *Need if a fact is lacking. With any error,
// only the outlook's warnings count.
func Decide(facts *Facts) (Outlook, error) {
	p := &planner{Ledger: facts.Ledger, facts: facts, lessons: map[string]string{}}
	if err := p.plan(); err != nil {
		return Outlook{Warnings: p.outlook.Warnings}, err
	}
	step.Sort(p.outlook.Steps)
	p.outlook.State = p.state()
	return p.outlook, nil
}

func (p *planner) state() step.State {
	switch {
	case p.offers(step.Step.ForAgent):
		return step.Ready
	case len(p.outlook.Steps) > 0:
		return step.Waiting
	case p.Log.Status() == execlog.Abandoned:
		return step.Abandoned
	}
	return step.Closed
}

func (p *planner) plan() error {
	if p.Log != nil && p.Log.Status() == execlog.Abandoned {
		return nil
	}
	loss, err := p.facts.LostRecord.get(Need{Topic: LostRecord})
	switch {
	case err != nil:
		return err
	case loss != nil:
		p.restore(loss)
		return nil
	case p.Log == nil:
		return p.beforeStart()
	}
	education, err := p.facts.Education.get(Need{Topic: Education})
	if err != nil {
		return err
	}
	p.outlook.Warnings.Add(education.Warnings...)
	p.serial = p.facts.Serial || education.On
	if err := p.execution(); err != nil {
		return err
	}
	if education.On {
		p.teach()
	}
	return p.commitRecords()
}

func (p *planner) execution() error {
	unusable, err := p.facts.Unusable.get(Need{Topic: Unusable})
	if err != nil {
		return err
	}
	if unusable != nil {
		return unusable
	}
	if err := p.deliveries(); err != nil {
		return err
	}
	if p.Log.Status() == execlog.Done {
		return p.afterClose()
	}
	text, err := p.facts.PlanText.get(Need{Topic: PlanText})
	switch {
	case err != nil:
		return err
	case text.Outdated != nil && text.Source != nil:
		return p.restructure(text.Source)
	case text.Outdated != nil:
		p.refuse("", text.Outdated)
	case p.NeedGit() != nil:
		p.refuse("", p.NeedGit())
	default:
		return p.work()
	}
	return nil
}

// work goes on with the phase that awaits its handoff or, with none, the open one.
func (p *planner) work() error {
	phase, err := p.facts.AwaitingHandoff.get(Need{Topic: AwaitingHandoff})
	if err != nil {
		return err
	}
	p.handingOff = phase != nil
	if !p.handingOff {
		phase = p.Log.Open()
	}
	p.Snapshot, err = p.facts.Snapshot.get(Need{Topic: Snapshot})
	if err != nil {
		return err
	}
	unfit, err := p.repository(phase)
	switch {
	case unfit || err != nil:
		return err
	case phase == nil:
		return p.close(decision.Close("the log", p.Arg()))
	case p.handingOff:
		return p.closePhase(phase)
	}
	return p.phase(phase)
}

func (p *planner) closePhase(phase *execlog.Phase) error {
	return p.close(decision.ClosePhase(phase, p.Arg(), p.Reviews))
}

func (p *planner) close(question decision.Decision) error {
	closing, err := p.facts.Closing.get(Need{Topic: Closing})
	if err != nil {
		return err
	}
	findings := closing.Refusal
	if findings == nil {
		findings = gate.Close(p.Ledger, closing.Closing)
	}
	p.offer(ask(step.Close, "", question, "close", p.Arg()), findings)
	return nil
}

// offer adds a step or, if its gate's findings refuse it, those in its place.
func (p *planner) offer(offered step.Step, findings diag.List) {
	if findings.Err() != nil {
		offered = attention(offered.Subject, findings)
	}
	p.outlook.Steps = append(p.outlook.Steps, offered)
}

// refuse says what a person must mend. One of the findings is an error.
func (p *planner) refuse(subject string, findings ...*diag.Finding) {
	p.outlook.Steps = append(p.outlook.Steps, attention(subject, findings))
}

// offers reports whether any step so far is of some sort.
func (p *planner) offers(matches func(step.Step) bool) bool {
	return slices.ContainsFunc(p.outlook.Steps, matches)
}

func (p *planner) lastStep() step.Step { return p.outlook.Steps[len(p.outlook.Steps)-1] }

func attention(subject string, findings diag.List) step.Step {
	return step.Step{Kind: step.Attention, Subject: subject, Summary: findings.Lead().Message, Findings: findings}
}

// ask is a step whose command may run only once the user has said yes.
func ask(kind step.Kind, subject string, question decision.Decision, args ...string) step.Step {
	return step.Step{Kind: kind, Subject: subject, Summary: question.Question, Decision: question, Args: args}
}
