package body

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"pocketto/core/execlog"
	"pocketto/core/git"
)

// TasklistMarker is the first line of a plan's task list.
const TasklistMarker = "<!-- pocket-tasklist -->"

// PlanMarker is the first line of a plan's issue.
func PlanMarker(planID string) string { return "<!-- pocket-plan:" + planID + " -->" }

// PlanTitle is the title of a plan's issue.
func PlanTitle(planID string) string { return "Pocket Plan: " + planID }

// Issue describes a feature.
type Issue struct {
	Marker                   string
	Title, Context, Approach string
	Criteria, OutOfScope     []string
	Spec, SpecPath           string
}

// PlanIssue is the body of the issue of an approved spec.
func PlanIssue(planID, specPath, spec string) string {
	return Issue{
		Marker: PlanMarker(planID), Title: PlanTitle(planID), Spec: spec, SpecPath: specPath,
		Context: "The approved spec is `" + specPath + "`.", Approach: "See the spec below.",
	}.String()
}

func (i Issue) String() string {
	const share, rest = Limit / 5, "the spec"
	bullets := func(items []string) string {
		var list strings.Builder
		for _, item := range items {
			list.WriteString("- " + inline(item, 2000) + "\n")
		}
		return fitLines(list.String(), share, rest)
	}
	head := sections(i.Marker, "# "+inline(i.Title, 256),
		"## Context\n"+prose(i.Context, share, rest), "## Technical Approach\n"+prose(i.Approach, share, rest),
		"## Acceptance Criteria\n"+bullets(i.Criteria), "## Out of Scope\n"+bullets(i.OutOfScope))
	if strings.TrimSpace(i.Spec) == "" {
		return head
	}
	where := rest
	if i.SpecPath != "" {
		where = code(i.SpecPath)
	}
	return sections(head, "<details>\n<summary>Full spec</summary>", quoted(i.Spec, Limit-length(head)-100, where), "</details>")
}

// Tasklist is a plan's progress. planDir is relative, so that no home folder is published.
func Tasklist(log *execlog.Log, planDir string) string {
	parts := []string{TasklistMarker + "\n## Task Progress", "- **Plan:** " + code(planDir) + "\n- **Status:** " + word(cmp.Or(log.Status(), "unknown"))}
	for _, phase := range log.Phases {
		table := []string{"| Task | Name | Status | SHA |", "|---|---|---|---|"}
		for _, task := range phase.Tasks {
			icon := cmp.Or(map[string]string{execlog.Done: "✅", execlog.Blocked: "🚫"}[task.Status()], "⬜")
			table = append(table, fmt.Sprintf("| %s %s | %s | %s | %s |", icon, word(task.ID), cell(task.Name(), 200), word(task.Status()), commit(task.Commit())))
		}
		if len(phase.Tasks) == 0 {
			table = []string{"This phase has no tasks."}
		}
		parts = append(parts, "### "+inline(phase.File(), 200)+" — "+word(phase.Status()), strings.Join(table, "\n"), corrections(phase))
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
	return "- **Issue:** #" + strconv.Itoa(issue) + "\n- **Phases:** " + strconv.Itoa(phases) + "\n- **Result:** the log has each task's status and commit\n"
}

// Closeout is the note as a document.
func Closeout(slug string, issue, phases int) string {
	return sections("# Closeout — "+inline(slug, 256)+"\n<!-- pocket-closeout:"+CloseoutKey+" -->", CloseoutFacts(issue, phases))
}
