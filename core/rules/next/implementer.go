package next

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// assignment is work for whoever implements, worded for each. A packet gives the
// answer away, so a learner is taught from it and not shown it.
type assignment struct {
	kind           step.Kind
	forImplementer string
	forLearner     string
}

func implement(task *execlog.Task) assignment {
	title := task.ID + ": " + task.Name()
	return assignment{step.Implement, "Give an implementer the packet of " + title, "Teach " + title}
}

// handOver passes on what a test, a review or a merge has found.
func handOver(kind step.Kind, what string) assignment {
	return assignment{kind, "Give an implementer " + what, "Teach from " + what}
}

// tidyUp has work that was left uncommitted seen to.
func tidyUp(chore string) assignment {
	return assignment{step.Implement, "Have an implementer " + chore, "Have the learner " + chore}
}

// assign is the implementer's step for a task or a phase.
func (p *planner) assign(subject string, job assignment) step.Step {
	p.lessons[subject] = job.forLearner
	return step.Step{
		Kind:    job.kind,
		Subject: subject,
		Summary: job.forImplementer,
		Role:    step.Implementer,
		Args:    []string{"packet", p.Arg(), subject},
	}
}

// dispatch offers a task's packet to an implementer.
func (p *planner) dispatch(work *snapshot.Work, job assignment) error {
	packet, err := p.Packet(work.Task)
	if err != nil {
		return p.unreadablePacket(work.Task, err)
	}
	offered := p.assign(work.Task.ID, job)
	offered.Otherwise = p.insteadOfImplementing(work)
	p.offer(offered, gate.Dispatch(p.Snapshot, work, packet))
	return nil
}

// unreadablePacket turns a refusal into a step. Any other failure ends the answer.
func (p *planner) unreadablePacket(task *execlog.Task, err error) error {
	findings := diag.Of(err)
	if findings == nil {
		return err
	}
	p.refuse(task.ID, findings...)
	return nil
}

func (p *planner) insteadOfImplementing(work *snapshot.Work) (alternatives []step.Alternative) {
	add := func(kind step.AlternativeKind, when string, args []string) {
		alternatives = append(alternatives, step.Alternative{Kind: kind, When: when, Args: args})
	}
	task := work.Task
	if !task.IsDone() {
		block := p.UpdateCommand(task.Phase, execlog.Blocked, "--task", task.ID, "--reason", "<reason>")
		add(step.IfBlocked, "only a person can unblock it", block)
	}
	if gate.Empty(work) && p.passByUser(work).Err() == nil {
		add(step.IfNoChange, "the user agrees that it needs no change", gate.ByUserCommand(p.Ledger, task.ID))
	}
	if verdict := p.Verdict(task); verdict.Fails() && task.RewordedSince(verdict.Object) {
		audit := []string{"packet", p.Arg(), task.ID, "--role", string(step.Auditor)}
		add(step.IfPacket, "the packet's new text settles the findings, which is for an auditor to say", audit)
	}
	if work.Run.Status() == review.RunFailed {
		add(step.IfRetest, "the failure was not the code's", []string{"verify", p.Arg(), task.ID})
	}
	return alternatives
}

// teach gives the learner the steps that an implementer would take. It comes
// last, because until then such a step must count as work under way.
func (p *planner) teach() {
	for i, offered := range p.outlook.Steps {
		if offered.Role != step.Implementer {
			continue
		}
		packet := step.Alternative{Kind: step.IfPacket, When: "you are to teach it, or it is handed over", Args: offered.Args}
		p.outlook.Steps[i] = step.Step{
			Kind:      step.Learn,
			Subject:   offered.Subject,
			Summary:   "Education is on, so the learner implements. " + p.lessons[offered.Subject],
			Otherwise: append([]step.Alternative{packet}, offered.Otherwise...),
		}
	}
}
