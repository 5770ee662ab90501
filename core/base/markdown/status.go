package markdown

import (
	"strings"
	"unicode"
)

// Status finds the words of the status field above the first section, without
// their marks or any remark after them. The line is -1 when there is none.
func (d *Document) Status() (line, at int, words string) {
	line, at, value := d.Label("Status")
	if line < 0 || line > d.FirstSection() {
		return -1, 0, ""
	}
	// The value may run on over lines, and only its first is edited.
	value = value[:min(len(value), len(d.Lines[line].Text)-at)]
	words = strings.TrimLeft(value, "*_`")
	marks := len(value) - len(words)
	end := strings.IndexFunc(words+".", func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' && r != '-' })
	words, _, _ = strings.Cut(words[:end], " -")
	words, _, _ = strings.Cut(words, "  ")
	// Prose that a formatter has run on starts with a capital.
	if capital := strings.IndexFunc(words, unicode.IsUpper); capital > 0 && words[capital-1] == ' ' {
		words = words[:capital]
	}
	return line, at + marks, strings.TrimSpace(words)
}

// FirstSection is the first heading below the title, or the end.
func (d *Document) FirstSection() int {
	titled := false
	for i, line := range d.Lines {
		if line.Kind == Heading && titled {
			return i
		}
		titled = titled || line.Kind == Heading
	}
	return len(d.Lines)
}

// IsApproved reports whether the status says so.
func (d *Document) IsApproved() bool {
	_, _, words := d.Status()
	return saysApproved(words)
}

func saysApproved(words string) bool { return strings.HasPrefix(strings.ToLower(words), "approved") }

// AsApproved is the bytes that the document was read from with its status set, if it has one.
func (d *Document) AsApproved(raw string) (edited string, found bool) {
	line, at, words := d.Status()
	if line < 0 || saysApproved(words) {
		return raw, line >= 0
	}
	before, after := d.Lines[line].Text[:at], d.Lines[line].Text[at+len(words):]
	if words == "" {
		before = strings.TrimSuffix(before, " ") + " "
		if after != "" {
			after = " " + after
		}
	}
	return d.Edit(raw, map[int]string{line: before + "approved" + after}), true
}
