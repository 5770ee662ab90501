package diag

import (
	"strconv"
	"strings"

	"pocketto/core/base/jsondoc"
)

// Shower turns an absolute path into the one to print.
type Shower func(abs string) string

// JSON is the findings as the envelope carries them.
func (l List) JSON(show Shower) []any {
	list := make([]any, len(l))
	for i, f := range l {
		object := jsondoc.New().SetText("code", f.Code)
		if f.Warning {
			object.Merge(f.Details)
		}
		object.Set("rule", f.Rule, "severity", f.severity()).Merge(f.json(show))
		object.Set("message", f.Message, "fix", f.Fix).SetText("source", excerpt(f.Place).Source)
		for _, note := range f.Notes {
			object.Append("related", note.json(show).Set("message", note.Message))
		}
		list[i] = object
	}
	return list
}

func (f *Finding) severity() string {
	if f.Warning {
		return "warning"
	}
	return "error"
}

func (p Place) json(show Shower) *jsondoc.Object {
	object := jsondoc.New("file", nil, "line", nil, "column", nil)
	if p.File != "" {
		object.Set("file", show(p.File))
	}
	if p.Line > 0 {
		object.Set("line", p.Line, "column", p.Column)
	}
	return object
}

// Label is "file:line:column: ", or as much of it as is known.
func (p Place) Label(show Shower) string {
	switch {
	case p.File == "":
		return ""
	case p.Line == 0:
		return show(p.File) + ": "
	}
	return show(p.File) + ":" + strconv.Itoa(p.Line) + ":" + strconv.Itoa(p.Column) + ": "
}

// Findings prints findings as a compiler would.
func (t *Text) Findings(l List, show Shower) {
	for _, f := range l {
		title := "Error"
		if f.Warning {
			title = "Warning"
		}
		t.Line("%s: %s%s [%s]", title, f.Label(show), f.Message, f.Rule)
		t.source(f.Place)
		for _, note := range f.Notes {
			t.Line("  note: %s%s", note.Label(show), note.Message)
			t.source(note.Place)
		}
		if f.Fix != "" {
			first, rest, _ := strings.Cut(f.Fix, "\n")
			t.Line("  fix: %s", first)
			t.Indented("       ", rest)
		}
	}
}

func (t *Text) source(p Place) {
	if p = excerpt(p); p.Source != "" {
		t.Line("%6d | %s", p.Line, p.Source)
		t.Line("       | %s^", strings.Repeat(" ", max(p.Column-1, 0)))
	}
}

// excerpt cuts a long source line down to the part around the column.
func excerpt(p Place) Place {
	const width, lead = 160, 80
	if len(p.Source) <= width {
		return p
	}
	skipped := max(p.Column-lead, 0)
	_, rest := cutRunes(p.Source, skipped)
	p.Source = Shorten(rest, width)
	if skipped > 0 {
		p.Source, p.Column = "…"+p.Source, lead+1
	}
	return p
}
