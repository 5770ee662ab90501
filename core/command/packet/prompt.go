package packet

import (
	"fmt"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/command/testmemory"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
)

// prompt builds Markdown. This file has the parts that several prompts share.
type prompt struct{ strings.Builder }

func (p *prompt) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *prompt) section(title string) { p.line("\n## %s\n", title) }

// files lists some paths on one line.
func files(paths []string) string { return diag.Printable(diag.Some(paths)) }

func (p *prompt) findings(findings []review.Finding) {
	for _, f := range findings {
		p.line("- %s %s", f.ID(), diag.Printable(f.Summary()))
	}
}

func (p *prompt) failures(s *load.Plan, run review.Run) {
	for _, failure := range run.Failures() {
		p.line("This command %s:\n%s", failure.Summary, markdown.Fence(failure.Command))
		if lines := testmemory.Of(s.Git).FailureLines(run.Commit(), failure.Command); lines != "" {
			p.line("It printed:\n%s", markdown.Fence(lines))
		}
	}
}

// report ends an implementer's prompt.
func (p *prompt) report() {
	p.section("REPORT")
	p.line("Commit all your changes, by path. " +
		"Do not edit, stage or commit anything under docs/pocket/, and do not rewrite existing commits.")
	p.line("End with one word and a few lines: DONE, DONE_WITH_CONCERNS (which), NEEDS_CONTEXT (what), " +
		"or BLOCKED (the decision or access that a person must give).")
}

// openFindings lists the Minor ones; the others are among the questions.
func (p *prompt) openFindings(findings []review.Finding) {
	minors := review.Minors(findings)
	if len(minors) == 0 {
		return
	}
	p.section("OPEN FINDINGS")
	p.findings(minors)
	p.line("\n%s", `Each stays open unless you list its id in "resolved".`)
}

func (p *prompt) questions(questions []review.Question) {
	if len(questions) == 0 {
		return
	}
	p.section("QUESTIONS")
	p.line("Check each in the code. If it is a fault, report a finding. If not, answer with what you saw.\n")
	for _, question := range questions {
		p.line("%s", question.Listed())
	}
}

// answer ends a reviewer's prompt.
func (p *prompt) answer(moreKeys string, questions []review.Question) {
	p.line("Critical (data loss, a security hole, a crash) and Important (wrong behaviour; " +
		"something asked for that is missing or untested) force a fix round. Minor is safe to merge as it is. " +
		"Answer with JSON alone, with no findings if there are none:\n")
	p.line("%s\n", review.InputForm)
	if len(questions) > 0 {
		p.line("To pass the work, add an answer to every question: %s", review.AnswersForm(questions))
	}
	p.line(`Optional keys: "resolved" and "strengths", arrays of strings%s.`, moreKeys)
}
