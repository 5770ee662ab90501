package packet

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// auditedFields are those of a packet that say what was asked for.
var auditedFields = []string{"OBJECTIVE", "SANDWICH CONTEXT", "DELIVERABLE", "QUALITY BAR"}

var runWords = map[string]string{
	"":               "not run",
	review.NoCommand: "the packet has no command",
	review.RunPassed: "passed",
	review.RunFailed: "FAILED",
}

func auditPrompt(s *load.Plan, work *snapshot.Work, packet *plan.Task, audit *Result) string {
	var p prompt
	changes := audit.Range
	p.line("Audit one task of %q. You did not write it, and you change nothing. "+
		"Read the code in %s; trust no report of it.", s.Feature(), s.WorkDir(work.Worktree))
	p.line("\n%s", packet.Heading())
	p.section("RANGE")
	if work.Task.IsDone() {
		p.line("The task was DONE at %s; judge whether it still holds after these changes.", git.Short(work.Task.Commit()))
	}
	p.line("Commit: %s\nChanges: `%s`\nFiles: %s", changes.Head, changes.Command, files(changes.Files))
	p.tests(work.Run)
	if outside := gate.OutOfScope(s.Snapshot, work); outside != nil {
		p.line("Not declared by the task: %s", files(outside.Details.Paths))
	}
	texts := packet.FieldTexts()
	for _, field := range auditedFields {
		p.section(field)
		p.line("%s", texts[field])
	}
	p.openFindings(s.Verdict(work.Task).Findings())
	p.questions(audit.Questions)
	p.section("ANSWER")
	p.line("First check that the change does what the packet asks and no more; " +
		`give such a finding a "type" of missing, extra or misunderstanding. ` +
		"Then judge its quality: correctness, tests that can fail, clarity, duplication.")
	p.answer("", audit.Questions)
	return p.String()
}

func (p *prompt) tests(run review.Run) {
	const longestCommand = 200
	p.line("Tests: %s", runWords[run.Status()])
	for _, result := range run.Results() {
		p.line("  %s: %s", result.Summary, diag.Shorten(diag.Printable(result.Command), longestCommand))
	}
}
