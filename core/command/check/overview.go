package check

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
)

// section is the range of lines below the first heading with a title.
func section(doc *markdown.Document, title string) (first, end int) {
	for i, line := range doc.Lines {
		if line.Kind != markdown.Heading {
			continue
		}
		if first > 0 {
			return first, i
		}
		if _, text := markdown.SplitHeading(line.Text); strings.EqualFold(markdown.Squeeze(text), title) {
			first = i + 1
		}
	}
	if first == 0 {
		return 0, 0
	}
	return first, len(doc.Lines)
}

// row is one line of a table, with its cells by the header's names in lower case.
type row struct {
	line  int
	cells map[string]string
}

func table(doc *markdown.Document, title string) []row {
	var header []string
	var rows []row
	for i, end := section(doc, title); i < end; i++ {
		text := strings.TrimSpace(doc.Lines[i].Text)
		if !strings.HasPrefix(text, "|") {
			continue
		}
		cells := strings.SplitN(strings.ReplaceAll(text[1:], `\|`, " "), "|", 12)
		if header == nil {
			header = cells
			continue
		}
		r := row{i, map[string]string{}}
		for j, cell := range cells[:min(len(cells), len(header))] {
			r.cells[strings.ToLower(strings.Trim(header[j], " *"))] = strings.TrimSpace(cell)
		}
		rows = append(rows, r)
	}
	return rows
}

// recommendedOrder finds a task that an arrow puts before one that it depends on.
func recommendedOrder(doc *markdown.Document, graph *schedule.Schedule) *diag.Finding {
	for i, end := section(doc, "Recommended Order"); i < end; i++ {
		step := map[string]int{}
		var ids []string
		order := strings.ReplaceAll(withoutRemarks(doc.Lines[i].Text), "->", "→")
		for position, part := range strings.Split(order, "→") {
			for _, id := range plan.MentionedIDs(part) {
				if step[id] == 0 {
					step[id], ids = position+1, append(ids, id)
				}
			}
		}
		for _, id := range ids {
			for _, dependency := range graph.Depends[id] {
				if step[dependency] > step[id] {
					const message = "the recommended order puts %s before %s, on which it depends"
					return diag.Warn("overview", message, id, dependency).At(doc.At(i, 0)).
						Remedy("write %s", diag.Shorten(graph.Flow(), 300))
				}
			}
		}
	}
	return nil
}

// withoutRemarks drops remarks such as "(after T1)", and keeps groups such as "(T2, T3)".
func withoutRemarks(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "(")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		inside, after, _ := strings.Cut(rest, ")")
		if strings.HasPrefix(inside, "T") {
			out.WriteString(inside)
		}
		text = after
	}
}

func groups(doc *markdown.Document, graph *schedule.Schedule) *diag.Finding {
	known := map[string]bool{}
	for _, task := range graph.Ordered() {
		known[task.ID] = true
	}
	for _, r := range table(doc, "Parallelizable Groups") {
		cell := withoutRemarks(r.cells["tasks"])
		ids, members := plan.MentionedIDs(cell), map[string]bool{}
		for _, id := range ids {
			members[id] = true
		}
		for _, id := range ids {
			problem := ""
			at := slices.IndexFunc(graph.Depends[id], func(dependency string) bool { return members[dependency] })
			if !known[id] {
				problem = "which the plan does not have"
			} else if at >= 0 && !strings.Contains(cell, "→") {
				problem = "which depends on " + graph.Depends[id][at] + " of the same group"
			}
			if problem != "" {
				return diag.Warn("overview", "this parallel group holds %s, %s", id, problem).At(doc.At(r.line, 0)).
					Remedy("bring it in line with the task headings")
			}
		}
	}
	return nil
}

func summaryDependencies(doc *markdown.Document, graph *schedule.Schedule) diag.List {
	tasks := map[string]*plan.Task{}
	for _, task := range graph.Ordered() {
		tasks[task.ID] = task
	}
	var findings diag.List
	for _, r := range table(doc, "Plan Summary") {
		id := strings.Trim(r.cells["task"], "*")
		cell, listed := r.cells["depends"]
		cell = withoutRemarks(cell)
		stated := plan.MentionedIDs(cell)
		// A range or words say nothing that can be compared.
		isRange := len(stated) > 0 && strings.ContainsAny(cell, "-–…")
		isWords := strings.Contains(strings.ToLower(cell), "all") || strings.Contains(cell, "parallel")
		task := tasks[id]
		if task == nil || !listed || isRange || isWords {
			continue
		}
		namesAny := len(stated) > 0 || len(task.Depends) > 0
		if namesAny && !sameSet(stated, graph.Depends[id]) {
			findings.Add(diag.Warn("summary", "the summary's dependencies of %s are not those of its heading", id).
				At(doc.At(r.line, 0)).
				See(task.Place, "the heading").Remedy("correct whichever is wrong; only the heading counts"))
			delete(tasks, id)
		}
	}
	return findings
}

func sameSet(a, b []string) bool {
	a, b = slices.Clone(a), slices.Clone(b)
	slices.Sort(a)
	slices.Sort(b)
	return slices.Equal(slices.Compact(a), b)
}
