package store

import (
	"strings"
	"unicode/utf8"

	"pocketto/core/base/diag"
)

// stride is the distance between marks, and the longest line that a place quotes.
const stride = 1024

// mark is a position that is known, so that many findings do not each count from the start.
type mark struct{ line, column, lineStart int }

// advance moves a mark over text that starts at offset.
func (m mark) advance(text string, offset int) mark {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		m = mark{m.line + strings.Count(text, "\n"), 1, offset + last + 1}
		text = text[last+1:]
	}
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			m.column++
		}
	}
	return m
}

// At is the place of a byte offset in Text.
func (s *Source) At(offset int) diag.Place {
	offset = min(offset, len(s.Text))
	if s.marks == nil {
		s.marks = []mark{{1, 1, 0}}
	}
	for known := len(s.marks) - 1; known < offset/stride; known++ {
		s.marks = append(s.marks, s.marks[known].advance(s.Text[known*stride:][:stride], known*stride))
	}
	from := offset - offset%stride
	m := s.marks[offset/stride].advance(s.Text[from:offset], from)
	place := diag.Place{File: s.Path, Line: m.line, Column: m.column}
	if line, _, _ := strings.Cut(s.Text[m.lineStart:min(m.lineStart+stride+1, len(s.Text))], "\n"); len(line) <= stride {
		place.Source = line
	}
	return place
}
