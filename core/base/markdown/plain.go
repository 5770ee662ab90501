package markdown

import "strings"

// Nearly all of a plan is prose, lists, headings at the margin and fences that
// close. None of those depends on the lists around it, so it can be read several
// times faster than goldmark does. A fuzz target holds the two to the same result.

// classifyPlain reads such lines, and returns the first that is left to
// goldmark: the last heading before anything else, since a heading closes every block.
func (d *Document) classifyPlain() int {
	resume := 0
	for i := 0; i < len(d.Lines); i++ {
		text := d.Lines[i].Text
		indent, start := 0, 0
		for ; start < len(text) && mayPrecedeBlock[text[start]]; start++ {
			if indent == start && text[start] == ' ' {
				indent++
			}
		}
		switch rest := text[start:]; {
		case rest == "":
		case rest[0] == '<', rest[0] == '#' && isHeading(rest) && (start > 0 || strings.TrimSpace(strings.TrimLeft(rest, "#")) == ""):
			return resume
		case rest[0] == '#' && isHeading(rest):
			d.Lines[i].Kind, resume = Heading, i
		case strings.HasPrefix(rest, "```"), strings.HasPrefix(rest, "~~~"):
			last := d.plainCloser(i, indent)
			if start > indent || last < 0 {
				return resume
			}
			d.mark(i, last, Fenced, false)
			i = last
		}
	}
	return len(d.Lines)
}

// mayPrecedeBlock holds the bytes of indents, list markers and quotes.
var mayPrecedeBlock = func() (set [256]bool) {
	for _, c := range []byte(" \t>-+*0123456789.)") {
		set[c] = true
	}
	return set
}()

func isHeading(text string) bool {
	title := strings.TrimLeft(text, "#")
	return len(text)-len(title) <= 6 && (title == "" || title[0] == ' ' || title[0] == '\t')
}

// plainCloser is the line that closes a fence, if the next with such marks does so at the same indent.
func (d *Document) plainCloser(opener, indent int) int {
	marks := FenceMarks(d.Lines[opener].Text[indent:])
	if marks == "" || strings.Contains(d.Lines[opener].Text[indent+len(marks):], "`") {
		return -1
	}
	for i := opener + 1; i < len(d.Lines); i++ {
		text, start := d.Lines[i].Text, 0
		for start < len(text) && (text[start] == ' ' || text[start] == '\t' || text[start] == '>') {
			start++
		}
		if start < len(text) && text[start] == marks[0] && marks.MatchedBy(text) {
			if text == d.Lines[opener].Text[:indent+len(marks)] {
				return i
			}
			break
		}
	}
	return -1
}
