package check

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
	"pocketto/core/format/template"
)

// lint holds the heuristics, so all that it finds is warnings. The schedule is empty when the graph is unsound.
func lint(p *plan.Plan, graph *schedule.Schedule) diag.List {
	var findings diag.List
	for _, task := range p.Tasks {
		// The packet's lines, from below its heading.
		first := task.Place.Line
		lines := p.Doc.Lines[first:packetEnd(p, task)]
		findings.Add(annotationForm(task), placeholder(p.Doc, first, lines))
		findings.Add(testCycles(p.Doc, first, lines, task), task.NeverRun())
	}
	if len(graph.Levels) > 0 {
		findings.Add(recommendedOrder(p.Doc, graph), groups(p.Doc, graph))
		findings.Add(summaryDependencies(p.Doc, graph)...)
		findings.Add(fileRules(p, graph)...)
	}
	return findings
}

func packetEnd(p *plan.Plan, task *plan.Task) int {
	end := task.Place.Line
	for end < len(p.Doc.Lines) && strings.Trim(p.Doc.Lines[end].Text, " \t-") == "" {
		end++
	}
	return min(end+strings.Count(task.Body(), "\n")+1, len(p.Doc.Lines))
}

func annotationForm(task *plan.Task) *diag.Finding {
	standard := standardAnnotation(task.Annotation, false)
	if standard == task.Annotation {
		return nil
	}
	return diag.Warn("annotation-form", "this annotation is understood, but is not in its standard form").At(task.Place).
		Remedy("write %s, or run `check --fix`", diag.Shorten(standard, 200))
}

// prose is a line without its code spans.
func prose(line string) string {
	var out strings.Builder
	for {
		before, _, after, found := markdown.CutCode(line)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString("code")
		line = after
	}
}

func placeholder(doc *markdown.Document, first int, lines []markdown.Line) *diag.Finding {
	for i, line := range lines {
		if line.Literal() || !mayHoldPlaceholder(line.Text) || template.IsBlank(line) {
			continue
		}
		text := prose(markdown.Unlisted(line.Text))
		lower := strings.ToLower(text)
		// A packet may well forbid placeholders.
		if strings.HasPrefix(lower, "no ") || strings.Contains(lower, "must-not") || strings.Contains(lower, " no tbd") {
			continue
		}
		evades := slices.ContainsFunc(evasions, func(phrase string) bool { return strings.Contains(lower, phrase) })
		if evades || isUnfilled(text) {
			const message = "an implementer sees only this packet, and this leaves something to be filled in"
			return diag.Warn("placeholder", message).At(doc.At(first+i, 0)).
				Remedy("write out what is meant")
		}
	}
	return nil
}

// isUnfilled reports a line that is, or whose value is, a mark such as TODO or <name>.
func isUnfilled(text string) bool {
	value := text
	_, after, labelled := strings.Cut(text, ": ")
	if labelled {
		value = strings.TrimSpace(after)
	}
	bracketed := len(value) > 2 && value[0] == '<' && strings.IndexByte(value, '>') == len(value)-1
	isBlank := labelled && bracketed && !strings.Contains(value, "://")
	isMark := value == "TODO" || value == "???" || strings.HasPrefix(text, "TODO")
	return isBlank || isMark || slices.Contains(strings.FieldsFunc(text, notLetter), "TBD")
}

var evasions = []string{"implement later", "fill in later", "to be determined", "similar to task ", "same as task "}

// mayHoldPlaceholder spares nearly every line the closer look.
func mayHoldPlaceholder(line string) bool {
	for i := 2; i < len(line); i++ {
		switch line[i] {
		case 'D', '?', '<', 'k', 't', 'm':
			switch line[i-2 : i+1] {
			case "TBD", "TOD", "???", ": <", "ask", "lat", "erm":
				return true
			}
		}
	}
	return false
}

func notLetter(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }

// testCycles wants of each failing test its file and the failure to expect, and of each task a command.
func testCycles(doc *markdown.Document, first int, lines []markdown.Line, task *plan.Task) *diag.Finding {
	start, hasFile, hasExpected := -1, false, false
	incomplete := func() *diag.Finding {
		var lacks []string
		if !hasFile {
			lacks = append(lacks, "`Test file:`")
		}
		if !hasExpected {
			lacks = append(lacks, "`Expected RED:`")
		}
		if start < 0 || lacks == nil {
			return nil
		}
		return diag.Warn("test-cycle", "this test cycle of %s lacks %s", task.ID, strings.Join(lacks, " and ")).
			At(doc.At(first+start, 0)).
			Remedy("name the test's file, and say how it fails before the code exists")
	}
	for i, line := range lines {
		if line.Literal() {
			continue
		}
		text := strings.TrimLeft(markdown.Unlisted(line.Text), "*")
		if text == "" || strings.IndexByte("wtfe", text[0]|0x20) < 0 {
			continue
		}
		switch label := strings.ToLower(text[:min(len(text), 20)]); {
		case strings.HasPrefix(label, "write failing test"):
			if finding := incomplete(); finding != nil {
				return finding
			}
			start, hasFile, hasExpected = i, strings.Contains(text, "`"), false
		case strings.HasPrefix(label, "test file") || strings.HasPrefix(label, "file"):
			hasFile = true
		case strings.HasPrefix(label, "expect"):
			hasExpected = true
		}
	}
	if finding := incomplete(); finding != nil || task.Manual || len(task.Commands()) > 0 {
		return finding
	}
	return diag.Warn("test-cycle", "%s has no test command, so `verify` can check nothing", task.ID).At(task.Place).
		Remedy("put the command in backticks after `Run test — verify FAIL:` or `Verify:`")
}
