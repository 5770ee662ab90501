package markdown

import "strings"

// Meaning writes a document in one fixed style, so that two texts are equal in
// it when only a formatter stands between them. It forgets where prose wraps,
// which marks make a list, a rule or emphasis, the numbers of a list, escapes,
// and the padding of tables. It keeps every word, the blocks and their
// nesting, and code, but for the space that ends its lines.
func (d *Document) Meaning() string { return (&meaning{Document: d}).write() }

// Unwrapped is Meaning for people to read: underscores stay as they are written.
func (d *Document) Unwrapped() string { return (&meaning{Document: d, keepsUnderscores: true}).write() }

func (m *meaning) write() string {
	for i := 0; i < len(m.Lines); {
		i = m.block(i)
	}
	return m.out.String()
}

type meaning struct {
	*Document
	out   strings.Builder
	items []int // the column at which the text of each open list item starts

	keepsUnderscores bool
}

// block writes the block that starts at a line, and returns the line after it.
func (m *meaning) block(first int) int {
	line := m.Lines[first]
	text := strings.TrimSpace(line.Text)
	if strings.Trim(text, "> ") == "" {
		return first + 1
	}
	indent := width(line.Text[:indentOf(line.Text)])
	margin := m.closeItems(indent)
	m.out.WriteString("\n" + strings.Repeat("\t", len(m.items)))
	switch {
	case line.Kind == Fenced:
		return m.fence(first)
	case line.Kind == Heading:
		level, title := SplitHeading(text)
		m.words(strings.Repeat("#", level) + " " + title)
	case isRule(text):
		m.out.WriteString("---")
	case indent >= margin+4 && listMarker(text) == 0:
		m.out.WriteString(strings.Repeat(" ", indent-margin) + text)
	case first+1 < len(m.Lines) && isTableRule(m.Lines[first+1].Text):
		return m.table(first)
	default:
		return m.paragraph(first, indent)
	}
	return first + 1
}

// closeItems ends the list items that a block at this indent is outside of, and returns its margin.
func (m *meaning) closeItems(indent int) int {
	for len(m.items) > 0 {
		if margin := m.items[len(m.items)-1]; indent >= margin {
			return margin
		}
		m.items = m.items[:len(m.items)-1]
	}
	return 0
}

func (m *meaning) fence(first int) int {
	opener := m.Lines[first].Text
	start := strings.IndexAny(opener, "`~")
	marks := FenceMarks(opener[max(start, 0):])
	m.out.WriteString("```" + strings.TrimSpace(strings.Replace(opener, string(marks), "", 1)))
	end := first + 1
	for end < len(m.Lines) && m.Lines[end].Kind == Fenced && m.Lines[end].Opener == first {
		end++
	}
	for i, line := range m.Lines[first+1 : end] {
		if isCloser := first+i+2 == end && !line.Open; !isCloser {
			m.out.WriteString("\n:" + trimEnd(line.Text[min(indentOf(line.Text), max(start, 0)):]))
		}
	}
	return end
}

// trimEnd keeps the space after a backslash, which stops a shell from joining two lines.
func trimEnd(code string) string {
	if trimmed := strings.TrimRight(code, " \t"); !strings.HasSuffix(trimmed, `\`) {
		return trimmed
	}
	return code
}

func (m *meaning) table(first int) int {
	end := first
	isRow := func(line Line) bool { return line.Kind == Prose && strings.Contains(line.Text, "|") }
	for ; end == first || end < len(m.Lines) && isRow(m.Lines[end]); end++ {
		row := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(m.Lines[end].Text), "|"), "|")
		if end == first+1 {
			row = strings.ReplaceAll(row, "-", "")
		}
		for cell := range strings.SplitSeq(row, "|") {
			m.words(cell)
			m.out.WriteByte('|')
		}
		m.out.WriteByte('\n')
	}
	return end
}

func (m *meaning) paragraph(first, indent int) int {
	end := m.ParagraphEnd(first)
	text := strings.TrimSpace(m.Between(first, end))
	if quoted := strings.TrimLeft(text, "> "); quoted != text {
		m.out.WriteString(strings.ReplaceAll(text[:len(text)-len(quoted)], " ", ""))
		text = unquoted(quoted)
	}
	if marker := listMarker(text); marker > 0 {
		m.items = append(m.items, indent+marker+min(max(indentOf(text[marker:]), 1), 4))
		// A bullet is one character, and a number with its dot is more.
		m.out.WriteString([]string{"-", "1."}[min(marker, 2)-1])
		text = text[marker:]
	} else if level := m.underlining(end); level != "" && m.Lines[first].Kind == Prose && len(m.items) == 0 {
		text, end = level+" "+text, end+1
	}
	m.words(text)
	return end
}

// underlining is the marks of the heading that a line makes of the paragraph above it, or empty.
func (m *meaning) underlining(line int) string {
	if line == len(m.Lines) || !isRule(m.Lines[line].Text) {
		return ""
	}
	return map[byte]string{'=': "#", '-': "##"}[Initial(m.Lines[line].Text)]
}

func (m *meaning) words(text string) {
	for word, rest := CutWord(text); word != ""; word, rest = CutWord(rest) {
		m.out.WriteByte(' ')
		for word != "" {
			length := max(spanLength(word), 1)
			switch part := word[:length]; {
			case length > 1:
				m.out.WriteString(joinLines(part))
			case part == "_" && !m.keepsUnderscores:
				m.out.WriteByte('*')
			case part == `\` && len(word) > 1 && strings.IndexByte(`*_[]<>#+-.!()|~&$`, word[1]) >= 0:
			default:
				m.out.WriteString(part)
			}
			word = word[length:]
		}
	}
}

// joinLines is a code span as it is shown, with a space for each line break.
func joinLines(span string) string {
	lines := strings.Split(span, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimLeft(lines[i], " \t")
	}
	return strings.Join(lines, " ")
}
