package body

import (
	"cmp"
	"strconv"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/markdown"
	"pocketto/core/format/execlog"
)

// TasklistMarker is the first line of a plan's task list.
const TasklistMarker = "<!-- pocket-tasklist -->"

// PlanMarker is the first line of a plan's issue.
func PlanMarker(planID string) string { return "<!-- pocket-plan:" + planID + " -->" }

// PlanTitle is the title of a plan's issue.
func PlanTitle(planID string) string { return "Pocket Plan: " + planID }

// revisionMarker is the first line of the comment on a later approval.
func revisionMarker(revision int) string {
	return "<!-- pocket-spec:r" + strconv.Itoa(revision) + " -->"
}

// Issue describes a feature. Its sections are Markdown, and an empty one is left out.
type Issue struct {
	Marker, Title                           string
	Context, Approach, Criteria, OutOfScope string
	Spec, SpecPath                          string
}

// Bullets makes a section of a list.
func Bullets(items []string) string {
	var list strings.Builder
	for _, item := range items {
		list.WriteString("- " + markdown.Squeeze(item) + "\n")
	}
	return list.String()
}

// PlanIssue is the body of the issue of an approved spec.
func PlanIssue(planID, specPath, spec string) string {
	issue := outline(spec)
	issue.Marker, issue.Title = PlanMarker(planID), cmp.Or(issue.Title, PlanTitle(planID))
	issue.Spec, issue.SpecPath = spec, specPath
	issue.Context = "The approved spec is `" + specPath + "`.\n\n" + issue.Context
	return issue.String()
}

// Revision is the comment that brings an issue up to a later approval.
func Revision(revision int, specPath, spec string) string {
	return withSpec(sections(revisionMarker(revision)+"\n## Revised Spec",
		code(specPath)+" was changed and approved again. This text replaces the versions above."), spec, code(specPath))
}

func (i Issue) String() string {
	rest := "the spec"
	if i.SpecPath != "" {
		rest = code(i.SpecPath)
	}
	section := func(title, text string) string { return titled("## "+title, prose(text, Limit/5, rest)) }
	head := sections(
		i.Marker,
		"# "+inline(i.Title, 256),
		section("Context", i.Context),
		section("Technical Approach", i.Approach),
		section("Acceptance Criteria", i.Criteria),
		section("Out of Scope", i.OutOfScope),
	)
	return withSpec(head, i.Spec, rest)
}

func withSpec(head, spec, rest string) string {
	if strings.TrimSpace(spec) == "" {
		return head
	}
	whole := quoted(spec, Limit-length(head)-100, rest)
	return sections(head, "<details>\n<summary>Full spec</summary>", whole, "</details>")
}

// Tasklist is a plan's progress. planDir is relative, so that no home folder is published.
func Tasklist(log *execlog.Log, planDir string) string {
	parts := []string{
		TasklistMarker + "\n## Task Progress",
		"- **Plan:** " + code(planDir) + "\n- **Status:** " + word(cmp.Or(log.Status(), "unknown")),
	}
	for _, phase := range log.Phases {
		table := []string{"| Task | Name | Status | SHA |", "|---|---|---|---|"}
		for _, task := range phase.Tasks {
			icon := cmp.Or(map[string]string{execlog.Done: "✅", execlog.Blocked: "🚫"}[task.Status()], "⬜")
			cells := []string{icon + " " + word(task.ID), cell(task.Name(), 200), word(task.Status()), commit(task.Commit())}
			table = append(table, "| "+strings.Join(cells, " | ")+" |")
		}
		if len(phase.Tasks) == 0 {
			table = []string{"This phase has no tasks."}
		}
		heading := "### " + inline(phase.File(), 200) + " — " + word(phase.Status())
		parts = append(parts, heading, strings.Join(table, "\n"), corrections(phase))
	}
	return sections(fitLines(sections(parts...), Limit-1, code(planDir+"/"+execlog.File)))
}

func word(text string) string { return plain(oneLine(text, 40)) }

func commit(id string) string {
	if !git.IsID(id) {
		return "—"
	}
	return "`" + id[:min(len(id), 7)] + "`"
}

func corrections(phase *execlog.Phase) string {
	var items []string
	for _, correction := range phase.Corrections {
		item := commit(correction.Commit())
		if correction.ForTask() != "" {
			item += " (" + word(correction.ForTask()) + ")"
		}
		items = append(items, item)
	}
	if items == nil {
		return ""
	}
	return "Corrections: " + strings.Join(items, ", ")
}

// CloseoutKey names the note in closeout.md that the issue has its task list.
const CloseoutKey = "enterprise-plan-closed"

// CloseoutFacts is that note's content. It claims no more than its arguments say.
func CloseoutFacts(issue, phases int) string {
	return "- **Issue:** #" + strconv.Itoa(issue) + "\n" +
		"- **Phases:** " + strconv.Itoa(phases) + "\n" +
		"- **Result:** the log has each task's status and commit\n"
}

// Closeout is the note as a document.
func Closeout(slug string, issue, phases int) string {
	return sections("# Closeout — "+inline(slug, 256)+"\n<!-- pocket-closeout:"+CloseoutKey+" -->",
		CloseoutFacts(issue, phases))
}
