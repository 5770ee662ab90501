package packet

import (
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/rules/gate"
)

func passPrompt(s *load.Plan, phase *execlog.Phase, questions []review.Question) (string, error) {
	var p prompt
	p.line("Review phase %d of %q as a whole, at %s in %s. You change nothing.",
		phase.Order(), s.Feature(), s.History.Head, s.Home)
	p.line("Each task has passed its own audit, so look only for what crosses tasks: duplication, " +
		"parts that do not fit together, regressions, gaps against the spec, wrong assumptions about the architecture.")
	if err := p.phaseWork(s, phase); err != nil {
		return "", err
	}
	p.openFindings(s.Pass(phase).Findings())
	p.questions(questions)
	p.section("ANSWER")
	p.answer(`; "task_id" in a finding, for the task at fault; `+
		`"notes", with arrays of strings for the closeout under "obstacles", "decisions" and "recommendations"`, questions)
	return p.String(), nil
}

func phaseFixPrompt(s *load.Plan, phase *execlog.Phase) (string, error) {
	var p prompt
	p.line("Fix what was found in phase %d of %q, across its tasks. "+
		"Work in %s, make one commit for each fix, and keep the tasks' tests passing.", phase.Order(), s.Feature(), s.Home)
	p.section("FINDINGS")
	if gate.PassNeedsFix(s.Snapshot, phase) {
		p.findings(s.Pass(phase).Findings())
	}
	if gate.PhaseFails(s.Snapshot, phase) {
		p.line("The finished tasks fail their tests together. Mend the code, and start no other task. " +
			"If later work has made a command obsolete, change nothing and report BLOCKED.\n")
		p.failures(s, s.PhaseEvidence(phase).Latest())
	}
	if err := p.phaseWork(s, phase); err != nil {
		return "", err
	}
	p.report()
	return p.String(), nil
}

// phaseWork names the spec, what each task had to deliver, and the commands that show the changes.
func (p *prompt) phaseWork(s *load.Plan, phase *execlog.Phase) error {
	if s.Spec.File != "" {
		p.line("\nSpec: %s", s.Spec.File)
	}
	p.section("TASKS")
	for _, task := range phase.Tasks {
		if !task.IsDone() {
			continue
		}
		packet, err := s.CurrentPacket(task)
		if err != nil {
			return err
		}
		p.line("### %s: %s\n\nPacket: %s", task.ID, packet.Name, packet.Place.File)
		if command, _ := diff(s, s.History.Range(task)); command != "" {
			p.line("Changes: `%s`", command)
		}
		p.line("\n%s\n", packet.FieldTexts()["DELIVERABLE"])
	}
	later := s.History.Stray()
	for _, correction := range phase.Corrections {
		later = append(later, s.History.Fixes(correction)...)
	}
	if command, _ := diff(s, git.NewestFirst(later)); command != "" {
		p.line("Corrections, which may touch earlier phases and need a full review: `%s`", command)
	}
	return nil
}
