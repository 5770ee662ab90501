package next

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// pass takes a phase whose tasks are all DONE through its tests and its pass to its close.
func (p *planner) pass(phase *execlog.Phase) error {
	key, pass := phase.Key(), p.Pass(phase)
	current := p.passSawAll(phase)
	// pocketto-pi puts a phase up for review with no pass.
	inReviewWithoutPass := pass.Missing() && len(phase.Corrections) == 0
	closable := phase.Status() == execlog.Review && (current || inReviewWithoutPass)
	switch {
	case closable && gate.ClosesUntested(p.Snapshot, phase):
		return p.closePhase(phase)
	case gate.PhaseGreen(p.Snapshot, phase) != nil:
		return p.testPhase(phase)
	case closable:
		return p.closePhase(phase)
	case current:
		return p.putUpForReview(phase)
	case pass.Budget().Exhausted():
		p.offer(p.checkpoint(key, pass.Findings(), review.Run{}, p.accept(key)), nil)
	case gate.PassNeedsFix(p.Snapshot, phase):
		p.fixPhase(phase, "the findings of the pass of "+key, p.accept(key))
	default:
		p.offer(p.passStep(phase), gate.PhasePass(p.Snapshot, phase, nil, ""))
	}
	return nil
}

// passSawAll reports a clean pass that took in every commit of the phase, recorded or not.
func (p *planner) passSawAll(phase *execlog.Phase) bool {
	if gate.PassCurrent(p.Snapshot, phase) != nil || len(gate.UnreviewedCorrections(p.Snapshot, phase)) > 0 {
		return false
	}
	if len(gate.PassQuestions(p.Snapshot, phase)) > 0 {
		return false
	}
	reviewed := p.Pass(phase).Commit()
	return reviewed == "" || len(p.History.Stray()) == 0 || p.History.Saw(reviewed, gate.PhaseTip(p.Snapshot, phase))
}

// passStep skips the pass, or has it made.
func (p *planner) passStep(phase *execlog.Phase) step.Step {
	key := phase.Key()
	record := []string{"review", "record", p.Arg(), key}
	if gate.PassSkippable(p.Snapshot, phase) {
		const summary = "Record that a phase of one task needs no pass"
		return step.Step{Kind: step.SkipPass, Subject: key, Summary: summary, Args: record}
	}
	return step.Step{
		Kind:    step.PhasePass,
		Subject: key,
		Summary: "Give a read-only reviewer the pass of " + key,
		Role:    step.PhaseReviewer,
		Args:    []string{"packet", p.Arg(), key, "--role", string(step.PhaseReviewer)},
		Then:    append(record, "--sha", git.Short(p.History.Head), "--input", "-"),
	}
}

func (p *planner) putUpForReview(phase *execlog.Phase) error {
	event, err := p.facts.Completion.get(Need{Topic: Completion, Phase: phase})
	if err != nil {
		return err
	}
	findings := gate.PhaseStatus(p.Snapshot, phase, execlog.Review)
	findings.Add(event.Refusal...)
	if event.Journal != nil {
		findings.Add(gate.Completion(p.Snapshot, phase, event.Completion)...)
	}
	p.offer(step.Step{
		Kind:    step.Review,
		Subject: phase.Key(),
		Summary: "Put " + phase.Key() + " up for review",
		Args:    p.UpdateCommand(phase, execlog.Review),
	}, findings)
	return nil
}

// checkpoint asks the user for more fix rounds of a task or a pass, and says what is still open.
func (p *planner) checkpoint(
	subject string, findings []review.Finding, run review.Run, otherwise ...step.Alternative,
) step.Step {
	const mostShown, longest = 5, 200
	var open []string
	for _, failure := range run.Failures() {
		open = append(open, diag.Shorten(failure.Command, longest)+" "+failure.Summary)
	}
	for _, finding := range review.Blocking(findings) {
		open = append(open, diag.Shorten(finding.Summary(), longest))
	}
	offered := ask(step.Checkpoint, subject, decision.Reopen(subject), gate.ReopenCommand(p.Ledger, subject)...)
	if open != nil {
		offered.Summary += " Open: " + strings.Join(open[:min(len(open), mostShown)], "; ")
	}
	offered.Otherwise = otherwise
	return offered
}

func (p *planner) accept(subject string) step.Alternative {
	args := gate.ByUserCommand(p.Ledger, subject)
	return step.Alternative{Kind: step.IfAccept, When: "the user accepts the findings", Args: args}
}
