package packet

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

func (p *prompt) audit(s *load.Plan, work *snapshot.Work, packet *plan.Task) *jsondoc.Object {
	command, base := diff(s, work.Commits)
	p.line("Audit one task of %q. You did not write it, and you change nothing. Read the code in %s; trust no report of it.", s.Feature(), s.WorkDir(work.Worktree))
	p.line("\n%s", packet.Heading())
	p.section("RANGE")
	if work.Task.IsDone() {
		p.line("The task was DONE at %s; judge whether it still holds after these changes.", git.Short(work.Task.Commit()))
	}
	p.line("Commit: %s\nChanges: `%s`\nFiles: %s", work.Commit, command, diag.Printable(diag.Some(work.Files)))
	tests := map[string]string{"": "not run", review.NoCommand: "the packet has no command", review.RunPassed: "passed", review.RunFailed: "FAILED"}
	p.line("Tests: %s", tests[work.Run.Status()])
	for _, result := range work.Run.Children("commands") {
		p.line("  %s: %s", result.Text("summary"), diag.Shorten(diag.Printable(result.Text("command")), 200))
	}
	if outside := gate.OutOfScope(s.Snapshot, work); outside != nil {
		p.line("Not declared by the task: %s", diag.Printable(diag.Some(outside.Details.Texts("paths"))))
	}
	texts := packet.FieldTexts()
	for _, field := range []string{"OBJECTIVE", "SANDWICH CONTEXT", "DELIVERABLE", "QUALITY BAR"} {
		p.section(field)
		p.line("%s", texts[field])
	}
	p.openFindings(s.Verdict(work.Task).Findings())
	p.section("ANSWER")
	p.line("First check that the change does what the packet asks and no more; give such a finding a \"type\" of missing, extra or misunderstanding. Then judge its quality: correctness, tests that can fail, clarity, duplication.")
	p.answer("")
	ids := make([]string, len(work.Commits))
	for i, commit := range work.Commits {
		ids[i] = commit.ID
	}
	return jsondoc.New("base", jsondoc.OrNull(base), "head", work.Commit, "commits", ids, "files", work.Files, "command", command)
}

func (p *prompt) openFindings(findings []review.Finding) {
	if len(findings) > 0 {
		p.section("OPEN FINDINGS")
		p.findings(findings)
		p.line("\nReport again any Critical or Important one that still holds. A Minor one stays open unless you list its id in \"resolved\".")
	}
}

func (p *prompt) answer(more string) {
	p.line("Critical (data loss, a security hole, a crash) and Important (wrong behaviour; something asked for that is missing or untested) force a fix round. Minor is safe to merge as it is. Answer with only this JSON, with no findings if there are none:\n")
	p.line("%s\n", review.InputForm)
	p.line("Optional keys: \"resolved\" and \"strengths\", arrays of strings%s.", more)
}

func (p *prompt) forPhase(s *load.Plan, phase *execlog.Phase, role step.Role, data *jsondoc.Object) error {
	if err := s.GatherWork(); err != nil {
		return err
	}
	if err := gate.PhasePass(s.Snapshot, phase, nil, "").Err(); err != nil {
		return err
	}
	broken := gate.BrokenTasks(s.Snapshot, phase)
	if role == step.Implementer && !gate.PassNeedsFix(s.Snapshot, phase) && len(broken) == 0 || role == step.Auditor {
		role = step.PhaseReviewer
	}
	data.Set("phaseKey", phase.Key(), "role", string(role), "dir", s.Home, "sha", s.History.Head)
	if role == step.Implementer {
		p.line("Fix what the review of phase %d of %q found across its tasks. Work in %s, make one commit for each fix, and keep the tasks' tests passing.", phase.Order(), s.Feature(), s.Home)
		p.section("FINDINGS")
		if gate.PassNeedsFix(s.Snapshot, phase) {
			p.findings(s.Pass(phase).Findings())
		}
		for _, retest := range broken {
			p.line("The tests of %s no longer pass.", retest.Task.ID)
			p.failures(retest.Run)
		}
	} else {
		p.line("Review phase %d of %q as a whole, at %s in %s. You change nothing.", phase.Order(), s.Feature(), s.History.Head, s.Home)
		p.line("Each task has passed its own audit, so look only for what crosses tasks: duplication, parts that do not fit together, regressions, gaps against the spec, wrong assumptions about the architecture.")
	}
	if s.Spec.File != "" {
		p.line("\nSpec: %s", s.Spec.File)
	}
	if err := p.phaseWork(s, phase); err != nil {
		return err
	}
	if role == step.Implementer {
		p.closing()
		return nil
	}
	p.openFindings(s.Pass(phase).Findings())
	p.section("ANSWER")
	p.answer(`; "task_id" in a finding, for the task at fault; "notes", with arrays of strings for the closeout under "obstacles", "decisions" and "recommendations"`)
	return nil
}

func (p *prompt) phaseWork(s *load.Plan, phase *execlog.Phase) error {
	h := s.History
	p.section("TASKS")
	for _, task := range phase.Tasks {
		packet, err := s.CurrentPacket(task)
		if err != nil {
			return err
		}
		p.line("### %s: %s\n\nPacket: %s", task.ID, packet.Name, packet.Place.File)
		if command, _ := diff(s, h.Range(task)); command != "" {
			p.line("Changes: `%s`", command)
		}
		p.line("\n%s\n", packet.FieldTexts()["DELIVERABLE"])
	}
	later := h.Stray()
	for _, correction := range phase.Corrections {
		later = append(later, h.Fixes(correction)...)
	}
	if command, _ := diff(s, git.NewestFirst(later)); command != "" {
		p.line("Corrections, which may touch earlier phases and need a full review: `%s`", command)
	}
	return nil
}
