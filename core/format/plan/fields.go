package plan

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/format/template"
)

// Fields are the seven headings of a packet, in order.
var Fields = []string{
	"OBJECTIVE", "REFERENCES LOADED", "WHY THIS APPROACH", "SANDWICH CONTEXT", "DELIVERABLE", "QUALITY BAR", "STOP CONDITIONS",
}

// fieldOf is the field that a line opens, or empty.
func fieldOf(line markdown.Line) string {
	if line.Kind != markdown.Heading {
		return ""
	}
	_, title := markdown.SplitHeading(line.Text)
	title = markdown.Squeeze(strings.Trim(title, "*"))
	for _, field := range Fields {
		if hasPrefixFold(title, field) {
			// A plural, a colon or a remark may follow.
			if rest := strings.TrimLeft(title[len(field):], "sS "); rest == "" || strings.ContainsRune(":(-–—", []rune(rest)[0]) {
				return field
			}
		}
	}
	return ""
}

// FieldTexts is the text under each field's heading.
func (t *Task) FieldTexts() map[string]string {
	texts := map[string]string{}
	end := t.end
	for i := t.end - 1; i >= t.first; i-- {
		if field := fieldOf(t.doc.Lines[i]); field != "" {
			if text := strings.TrimSpace(t.doc.Between(i+1, end)); strings.Trim(text, "-\n ") != "" {
				texts[field] = text
			}
			end = i
		}
	}
	return texts
}

// Incomplete refuses a packet that lacks a field, or leaves one empty or unfilled, or is nil.
func (t *Task) Incomplete() *diag.Finding {
	var missing []string
	texts := t.FieldTexts()
	for _, field := range Fields {
		if texts[field] == "" {
			missing = append(missing, "## "+field)
		}
	}
	if missing == nil {
		return template.Unfilled(t.doc, t.Place.Line-1, t.end, "PACKET_INCOMPLETE")
	}
	return diag.Fail("PACKET_INCOMPLETE", "the packet of %s lacks %s", t.ID, strings.Join(missing, ", ")).
		Named("packet-field").At(t.Place).
		Remedy("add each heading to the task in the plan, with text below it")
}

// Unfilled refuses what is left of the template above and below the packets.
func (p *Plan) Unfilled() diag.List {
	var findings diag.List
	findings.Add(template.Unfilled(p.Doc, 0, p.first, "PACKET_INCOMPLETE"))
	findings.Add(template.Unfilled(p.Doc, p.end, len(p.Doc.Lines), "PACKET_INCOMPLETE"))
	return findings
}
