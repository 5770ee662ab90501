package check

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/command/status"
)

// jobSummary lists the findings, shows each plan's progress, and draws the first few that are not over.
func (r *run) jobSummary(text *diag.Text, totals string) {
	const maxRows, maxGraphs, maxDrawnTasks = 200, 10, 100
	text.Line("## Pocketto\n")
	for line := range strings.Lines(totals) {
		text.Line("%s\n", markdown.Plain(line))
	}
	r.findingsTable(text)
	var graphs diag.Text
	drawn := 0
	for i, dir := range r.plans[:min(len(r.plans), maxRows)] {
		shown, err := status.Show(r.w, dir, false)
		if i == 0 {
			text.Line("| Plan | Stage | Tasks done |\n|---|---|---|")
		}
		if err != nil || len(shown.Plans) != 1 {
			continue
		}
		summary := shown.Plans[0]
		name := markdown.Plain(summary.Dir)
		text.Line("| %s | %s | %d of %d |", name, string(summary.Stage), summary.TasksDone, summary.TaskCount)
		if drawn < maxGraphs && summary.TaskCount <= maxDrawnTasks && !summary.Stage.Over() {
			if graph, err := status.Graph(r.w, dir); err == nil {
				drawn++
				graphs.Line("\n### %s\n\n```mermaid", name)
				graph.Print(&graphs)
				graphs.Line("```")
			}
		}
	}
	text.Append(graphs)
}

// findingsRoom is half of the 1 MiB past which GitHub shows no summary at all.
const findingsRoom = 512 << 10

// findingsTable is there because GitHub shows only ten annotations of each severity for a step.
func (r *run) findingsTable(text *diag.Text) {
	if len(r.findings) == 0 {
		return
	}
	isWarning := func(f *diag.Finding) bool { return f.Warning }
	isError := func(f *diag.Finding) bool { return !f.Warning }
	errorsFirst := slices.Concat(
		slices.DeleteFunc(slices.Clone(r.findings), isWarning), slices.DeleteFunc(slices.Clone(r.findings), isError))
	show, room := r.repositoryPaths(), findingsRoom
	text.Line("| Severity | Rule | Where | Finding | Fix |\n|---|---|---|---|---|")
	for listed, f := range errorsFirst {
		row := strings.Join([]string{level(f), f.Rule, cell(where(f, show)), cell(f.Message), cell(f.Fix)}, " | ")
		room -= len(row)
		if room < 0 {
			text.Line("\nThe log of this step has the other %s.", diag.Count(len(errorsFirst)-listed, "finding"))
			break
		}
		text.Line("| %s |", row)
	}
	text.Line("")
}

func where(f *diag.Finding, show diag.Shower) string {
	switch {
	case f.File == "":
		return ""
	case f.Line == 0:
		return show(f.File)
	}
	return show(f.File) + ":" + strconv.Itoa(f.Line)
}

func cell(text string) string { return markdown.Plain(markdown.Squeeze(text)) }
