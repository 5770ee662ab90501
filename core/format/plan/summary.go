package plan

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
)

// Review compares what the plan says about its tasks with the tasks. Nothing
// reads those parts, so all it finds is warnings.
func (p *Plan) Review() diag.List {
	var findings diag.List
	if total, place := p.statedTotal(); place.Line > 0 && total != len(p.Tasks) {
		findings.Add(diag.Warn("task-total", "the header's total is not the %s found", diag.Count(len(p.Tasks), "task")).At(place).
			Remedy("write `**Total tasks:** %d`, or look for a task that is missing", len(p.Tasks)))
	}
	findings.Add(p.reviewOverview(), p.reviewSummary())
	return findings
}

func (p *Plan) statedTotal() (int, diag.Place) {
	line, at, value := p.Doc.Label("Total tasks")
	if line < 0 {
		return 0, diag.Place{}
	}
	total, _ := strconv.Atoi(value[:len(value)-len(strings.TrimLeft(value, digits))])
	return total, p.Doc.At(line, at)
}

// section is the lines below a heading, up to the next heading.
func (p *Plan) section(heading int) []markdown.Line {
	end := heading + 1
	for end < len(p.Doc.Lines) && p.Doc.Lines[end].Kind != markdown.Heading {
		end++
	}
	return p.Doc.Lines[heading+1 : end]
}

func (p *Plan) reviewOverview() *diag.Finding {
	if p.heading("Execution Overview", 0) < 0 {
		return diag.Warn("overview", "the plan has no `## Execution Overview`").At(p.Doc.At(max(p.first-1, 0), 0)).
			Remedy("add it above `## %s`, with a `### Recommended Order`", packetsHeading)
	}
	order := p.heading("Recommended Order", 0)
	if order < 0 {
		return nil
	}
	var ids []string
	for _, line := range p.section(order) {
		ids = append(ids, MentionedIDs(line.Text)...)
	}
	return p.compareIDs("overview", "the recommended order", ids, order)
}

func (p *Plan) reviewSummary() *diag.Finding {
	if p.end == len(p.Doc.Lines) {
		last := p.Tasks[len(p.Tasks)-1]
		return diag.Warn("summary",
			"the plan has no `## %s`, so all text after this heading joins the packet of %s",
			summaryHeading, last.ID).
			At(last.Place).Remedy("write the line `## %s` where the last packet ends", summaryHeading)
	}
	var ids []string
	for _, line := range p.section(p.end) {
		if row, found := strings.CutPrefix(strings.TrimSpace(line.Text), "|"); found {
			cell, _, _ := strings.Cut(row, "|")
			if number := strings.TrimPrefix(strings.Trim(cell, " *"), "Task "); IsID("T" + number) {
				cell = idOf(number)
			}
			ids = append(ids, MentionedIDs(cell)...)
		}
	}
	return p.compareIDs("summary", "the summary", ids, p.end)
}

func (p *Plan) compareIDs(rule, what string, ids []string, line int) *diag.Finding {
	listed, known := map[string]bool{}, map[string]bool{}
	var missing, surplus, problems []string
	for _, task := range p.Tasks {
		known[task.ID] = true
	}
	for _, id := range ids {
		if !known[id] && !listed[id] && !p.Refused[id] {
			surplus = append(surplus, id)
		}
		listed[id] = true
	}
	for _, task := range p.Tasks {
		if !listed[task.ID] {
			missing = append(missing, task.ID)
		}
	}
	if missing != nil {
		problems = append(problems, "leaves out "+diag.Some(missing))
	}
	if surplus != nil {
		problems = append(problems, "names "+diag.Some(surplus)+", which the plan does not have")
	}
	if problems == nil {
		return nil
	}
	return diag.Warn(rule, "%s %s", what, strings.Join(problems, " and ")).At(p.Doc.At(line, 0)).
		Remedy("bring it in line with the task headings")
}
