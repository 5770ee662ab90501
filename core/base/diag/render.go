package diag

import (
	"strconv"
	"strings"
)

// Shower turns an absolute path into the one to print.
type Shower func(abs string) string

// Severity tells a finding that refuses from one that does not.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Shown is a finding as a result or the envelope carries it.
type Shown struct {
	Code     string   `json:"code,omitempty"`
	Details           // only a warning's
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	ShownPlace
	Message string      `json:"message"`
	Fix     string      `json:"fix"`
	Source  string      `json:"source,omitempty"`
	Related []ShownNote `json:"related,omitempty"`
}

// ShownPlace is a place with its path as the caller would type it.
type ShownPlace struct {
	File   string `json:"file" empty:"null"`
	Line   int    `json:"line" empty:"null"`
	Column int    `json:"column" empty:"null"`
}

// ShownNote is a finding's second place.
type ShownNote struct {
	ShownPlace
	Message string `json:"message"`
}

// Shown is the findings for a result.
func (l List) Shown(show Shower) []Shown {
	list := make([]Shown, len(l))
	for i, f := range l {
		shown := Shown{Code: f.Code, Rule: f.Rule, Severity: SeverityError, ShownPlace: f.shown(show)}
		shown.Message, shown.Fix, shown.Source = f.Message, f.Fix, excerpt(f.Place).Source
		if f.Warning {
			shown.Severity, shown.Details = SeverityWarning, f.Details
		}
		for _, note := range f.Notes {
			shown.Related = append(shown.Related, ShownNote{note.shown(show), note.Message})
		}
		list[i] = shown
	}
	return list
}

func (p Place) shown(show Shower) (place ShownPlace) {
	if p.File != "" {
		place.File = show(p.File)
	}
	if p.Line > 0 {
		place.Line, place.Column = p.Line, p.Column
	}
	return place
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
	p = excerpt(p)
	if p.Source != "" {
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
