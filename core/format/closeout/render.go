package closeout

import (
	"fmt"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/markdown"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
)

// Account is what a closeout is written from. Every text in it may be a user's or a model's.
type Account struct {
	Feature       string
	PlanDir       string
	Log           *execlog.Log
	Now           string
	Verdict       func(*execlog.Task) *review.Verdict
	Evidence      func(*execlog.Task) *review.Evidence
	Pass          func(*execlog.Phase) *review.Pass
	PhaseEvidence func(*execlog.Phase) *review.Evidence
}

// page builds Markdown in which every argument stays text.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = markdown.Plain(text)
		}
	}
	fmt.Fprintf(p, format+"\n", args...)
}

func (p *page) section(title string, items []string) {
	p.WriteString("\n### " + title + "\n\n")
	for _, item := range items {
		p.line("- %s", item)
	}
	if items == nil {
		p.line("None recorded.")
	}
}

func recorded(text string) string {
	if text == "" {
		return "unrecorded"
	}
	return text
}

func (a Account) preamble() string {
	var p page
	header := a.Log.Header
	p.line("# Pocket Closeout — %s\n", a.Feature)
	p.line("- **Plan:** %s\n- **Type:** %s", a.PlanDir, header.Text("plan_type"))
	p.line("- **Started:** %s\n- **Baseline:** %s\n", recorded(header.Text("date_started")), recorded(git.Short(a.Log.Baseline())))
	p.line("A section is added as each phase closes, and none is rewritten.")
	return p.String()
}

// WithPhase appends the section of a DONE phase.
func (c *Closeout) WithPhase(a Account, phase *execlog.Phase, notes *jsondoc.Object) (*Closeout, error) {
	var p page
	p.line("**Status:** DONE\n**Closed:** %s\n\n### What was completed\n", a.Now)
	for _, task := range phase.Tasks {
		p.line("- **%s — %s:** done at %s", task.ID, task.Name(), a.commit(task.Commit()))
	}
	for _, correction := range phase.Corrections {
		what := strings.TrimSpace(correction.ForTask() + " (" + correction.DescribeFiles() + ")")
		p.line("- **Correction %s:** %s", a.commit(correction.Commit()), what)
	}
	p.section("What was proved", a.Proof(phase))
	p.section("Review and verification", a.reviews(phase))
	fixed, accepted := a.settled(phase)
	p.section("Obstacles and resolution", append(noteLines(notes.Children("obstacles"), "summary", "resolution"), fixed...))
	noted := noteLines(notes.Children("decisions"), "decision", "rationale")
	p.section("Decisions", slices.Concat(noted, a.amendments(phase), a.decisions(phase), accepted))
	p.section("Suggestions", append(noteLines(notes.Children("recommendations"), "suggestion", "evidence"), a.minors(phase)...))
	next := "Nothing; this was the last phase."
	if after := a.Log.After(phase); after != nil {
		next = fmt.Sprintf("Phase %d: %s.", after.Order(), diag.Some(execlog.IDs(after.Tasks)))
	}
	p.line("\n### Next\n\n%s", next)
	return c.With(a.preamble(), fmt.Sprintf("Phase %d of %d", phase.Order(), len(a.Log.Phases)), phase.Key(), p.String())
}

// commit is a stored commit, and what a rebase or squash has made of it.
func (a Account) commit(stored string) string {
	for _, link := range slices.Backward(a.Log.Relinks()) {
		if link.Text("from") == stored {
			return git.Short(stored) + ", now " + git.Short(link.Text("to"))
		}
	}
	return recorded(git.Short(stored))
}

// settled lists the findings that once failed a review, by what became of them.
func (a Account) settled(phase *execlog.Phase) (fixed, accepted []string) {
	list := func(subject string, record review.Record) {
		cleared, overridden := record.Settled()
		for _, f := range cleared {
			fixed = append(fixed, subject+", "+f.Summary()+" — cleared by a later review")
		}
		for _, f := range overridden {
			accepted = append(accepted, "The user passed "+subject+" over this finding. "+f.Summary())
		}
	}
	for _, task := range phase.Tasks {
		list(task.ID, a.Verdict(task).Record)
	}
	list("the phase", a.Pass(phase).Record)
	return fixed, accepted
}

func (a Account) reviews(phase *execlog.Phase) []string {
	var lines []string
	describe := func(subject, result string, record review.Record) {
		line := subject + ": " + recorded(result)
		if record.ByUser() != "" {
			line += ", given by the user (" + record.ByUser() + ")"
		} else if record.Text("skip_reason") != "" {
			line += ", with no reviewer (" + record.Text("skip_reason") + ")"
		} else if rounds := max(record.Int("cycle"), len(review.Rounds(record.Object))); rounds > 1 {
			line += " after " + diag.Count(rounds, "review")
		}
		lines = append(lines, line)
		if strengths := record.Child("stage_2").Texts("strengths"); strengths != nil {
			lines = append(lines, subject+" strengths: "+strings.Join(strengths, "; "))
		}
		if note := record.Child("notes").Text("text"); note != "" {
			lines = append(lines, subject+" note: "+note)
		}
	}
	for _, task := range phase.Tasks {
		describe(task.ID, a.Verdict(task).Overall(), a.Verdict(task).Record)
	}
	if run := a.PhaseEvidence(phase).Latest(); run.Object != nil {
		outcome := diag.Count(len(run.Results()), "test command") + ", " + run.Status()
		lines = append(lines, "All finished work together: "+outcome+" at "+git.Short(run.Commit()))
	}
	describe("Phase pass", a.Pass(phase).Status(), a.Pass(phase).Record)
	return lines
}

// decisions lists the user's own: further recovery windows, and commits that they vouched for.
func (a Account) decisions(phase *execlog.Phase) []string {
	var lines []string
	windows := func(subject string, record review.Record) {
		for _, window := range record.Children("windows") {
			lines = append(lines, strings.TrimSuffix("The user allowed more fix rounds for "+subject+": "+window.Text("reason"), ": "))
		}
	}
	for _, task := range phase.Tasks {
		windows(task.ID, a.Evidence(task).Record)
		for _, link := range a.Log.Relinks() {
			if link.Text("by") == "user" && link.Text("for") == task.ID {
				relinked := "The user relinked " + task.ID + " to " + git.Short(link.Text("to")) + ": " + link.Text("reason")
				lines = append(lines, strings.TrimSuffix(relinked, ": "))
			}
		}
	}
	for _, retired := range a.PhaseEvidence(phase).Retirements() {
		lines = append(lines, "The user retired the test command "+retired.Command+": "+retired.Reason)
	}
	windows("the phase's tests", a.PhaseEvidence(phase).Record)
	windows("the phase pass", a.Pass(phase).Record)
	return lines
}

func (a Account) minors(phase *execlog.Phase) []string {
	var lines []string
	for _, task := range phase.Tasks {
		for _, f := range review.Minors(a.Verdict(task).Findings()) {
			lines = append(lines, task.ID+", "+f.Summary())
		}
	}
	if pass := a.Pass(phase); pass.Status() == review.PassClean || pass.Text("judgement") != "" {
		for _, f := range review.Minors(pass.Findings()) {
			lines = append(lines, "Phase pass, "+f.Summary())
		}
	}
	return lines
}

func noteLines(notes []*jsondoc.Object, main, detail string) []string {
	var lines []string
	for _, note := range notes {
		lines = append(lines, strings.TrimSuffix(note.Text(main)+" — "+note.Text(detail), " — "))
	}
	return lines
}

// WithPlan appends the last section.
func (c *Closeout) WithPlan(a Account) (*Closeout, error) {
	var p page
	var byUser []string
	for _, task := range a.Log.Tasks {
		if a.Verdict(task).ByUser() != "" {
			byUser = append(byUser, task.ID)
		}
	}
	reviewed := diag.Count(len(a.Log.Tasks), "task") + " in " + diag.Count(len(a.Log.Phases), "phase")
	if byUser != nil {
		reviewed += "; the user passed " + strings.Join(byUser, ", ")
	}
	p.line("**Result:** every phase is DONE\n**Closed:** %s\n**Work reviewed:** %s",
		recorded(a.Log.Header.Text("date_completed")), reviewed)
	return c.With(a.preamble(), "Plan closed", PlanKey, p.String())
}
