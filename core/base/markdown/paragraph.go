package markdown

import "strings"

// ParagraphEnd is the index past the lines that continue the one at first. A
// formatter may move the breaks between them, so readers take them together.
func (d *Document) ParagraphEnd(first int) int {
	opening := d.Lines[first]
	end := first + 1
	if opening.Kind != Prose || strings.TrimSpace(opening.Text) == "" || isRule(opening.Text) {
		return end
	}
	for end < len(d.Lines) && continues(d.Lines[end], Initial(opening.Text) == '>') {
		end++
	}
	return end
}

func continues(line Line, inQuote bool) bool {
	text := strings.TrimSpace(line.Text)
	if inQuote {
		text = strings.TrimLeft(text, "> ")
	}
	if line.Kind != Prose || text == "" {
		return false
	}
	isRow := len(text) > 1 && text[0] == '|' && (text[len(text)-1] == '|' || isTableRule(text))
	return text[0] != '>' && !isRow && listMarker(text) == 0 && !isRule(text)
}

// isRule reports a thematic break, or the line below a heading that is underlined.
func isRule(line string) bool {
	mark := Initial(line)
	isMark := mark == '-' || mark == '*' || mark == '_' || mark == '='
	return isMark && strings.Trim(line, string(mark)+" \t") == "" && strings.Count(line, string(mark)) >= 3
}

// isTableRule reports the line below a table's heading.
func isTableRule(line string) bool {
	return strings.Trim(line, "|:- \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

// unquoted is a paragraph without the marks of the quote that it stands in.
func unquoted(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, "> \t")
	}
	return strings.Join(lines, "\n")
}

// CutWord takes the first word from a text. A code span is never divided.
func CutWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t\n")
	end := 0
	for end < len(text) && text[end] != ' ' && text[end] != '\t' && text[end] != '\n' {
		end += max(spanLength(text[end:]), 1)
	}
	return text[:end], text[end:]
}

// maxSpan bounds the search for a span's end, so that stray backticks cost linear time.
const maxSpan = 4096

// spanLength is that of the code span that a text starts with, or else of its leading backticks.
func spanLength(text string) int {
	if text[0] != '`' {
		return 0
	}
	inner := strings.TrimLeft(text, "`")
	ticks := len(text) - len(inner)
	if end := strings.Index(inner[:min(len(inner), maxSpan)], text[:ticks]); end >= 0 {
		return 2*ticks + end
	}
	return ticks
}
