package markdown

import (
	"strings"

	"pocketto/core/base/diag"
)

// The parser's time grows faster than the nesting of lists and quotes.
const (
	maxMarkers       = 100_000
	maxMarkersOnLine = 32
	maxIndent        = 128
	// maxNesting bounds the lists and quotes that are open, added up over all lines.
	maxNesting = 500_000
)

// Headings are taken apart word by word, and each can raise findings.
const (
	maxHeading  = 64 << 10
	maxHeadings = 1 << 20
)

func (d *Document) checkHeadings() error {
	total := 0
	for i, line := range d.Lines {
		if line.Kind == Heading || line.Kind == Nested {
			total += len(line.Text)
			if len(line.Text) > maxHeading || total > maxHeadings {
				return diag.Fail("LIMIT_EXCEEDED", "headings are past the limit of 64 KiB each and 1 MiB together").
					At(d.At(i, 0)).Remedy("move the text below its heading")
			}
		}
	}
	return nil
}

func (d *Document) checkNesting() error {
	total, open, nested := 0, 0, 0
	for i, line := range d.Lines {
		markers, indent := nesting(line.Text)
		// No more can be open than a line's markers and indent allow, and every open one rescans that indent.
		if markers > 0 {
			open = markers + indent/2
		} else if followsBlank := i > 0 && d.Lines[i-1].Text == ""; followsBlank && startsAtMargin(line.Text) {
			open = 0
		}
		total += markers
		if open > 0 {
			nested += open * (1 + indentOf(line.Text)/32)
		}
		problem := ""
		switch {
		case markers > maxMarkersOnLine:
			problem = "this line opens more than the limit of 32 lists or quotes"
		case markers > 0 && indent > maxIndent:
			problem = "this list or quote is indented past the limit of 128 columns"
		case total > maxMarkers:
			problem = "the file has more than the limit of 100,000 list and quote markers"
		case nested > maxNesting:
			problem = "the file's lines lie in more than the limit of 500,000 lists and quotes, added up"
		default:
			continue
		}
		return diag.Fail("LIMIT_EXCEEDED", "%s", problem).At(d.At(i, 0)).Remedy("flatten or shorten the lists and quotes")
	}
	return nil
}

// nesting counts a line's leading list and quote markers, and the white space among them.
func nesting(line string) (markers, indent int) {
	if first := Initial(line); (first == '-' || first == '*') && strings.Trim(line, string(first)+" \t") == "" {
		return 0, 0
	}
	for columns := 0; line != ""; line = line[1:] {
		switch line[0] {
		case ' ':
			columns++
		case '\t':
			columns += 4
		case '>':
			markers, indent = markers+1, columns
		default:
			width := listMarker(line)
			if width == 0 {
				return markers, indent
			}
			markers, indent, line = markers+1, columns, line[width-1:]
		}
	}
	return markers, indent
}

func indentOf(line string) int {
	width := 0
	for width < len(line) && (line[width] == ' ' || line[width] == '\t') {
		width++
	}
	return width
}

// Initial is the first byte after a line's indent, or 0. Readers look at it to pass over most lines quickly.
func Initial(line string) byte {
	if indent := indentOf(line); indent < len(line) {
		return line[indent]
	}
	return 0
}

// listMarker is the width of a leading "-" or "12.", or 0.
func listMarker(line string) int {
	width := 0
	for width < len(line) && line[width] >= '0' && line[width] <= '9' {
		width++
	}
	if width == len(line) {
		return 0
	}
	signs := "-+*"
	if width > 0 {
		signs = ".)"
	}
	if strings.IndexByte(signs, line[width]) < 0 {
		return 0
	}
	width++
	if width < len(line) && line[width] != ' ' && line[width] != '\t' {
		return 0
	}
	return width
}

// Unlisted is a line without its indent and list marker.
func Unlisted(line string) string {
	line = strings.TrimSpace(line)
	return strings.TrimSpace(line[listMarker(line):])
}

func startsAtMargin(line string) bool { return line != "" && line[0] != ' ' && line[0] != '\t' }
