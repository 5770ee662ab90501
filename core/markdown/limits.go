package markdown

import (
	"strings"

	"pocketto/core/diag"
)

// The parser's time grows faster than the nesting of lists and quotes.
const (
	maxMarkers       = 100_000
	maxMarkersOnLine = 32
	maxIndent        = 128
)

func (d *Document) checkNesting() error {
	total := 0
	for i, line := range d.Lines {
		markers, indent := nesting(line.Text)
		total += markers
		problem := ""
		switch {
		case markers > maxMarkersOnLine:
			problem = "this line opens more than the limit of 32 lists or quotes"
		case markers > 0 && indent > maxIndent:
			problem = "this list or quote is indented past the limit of 128 columns"
		case total > maxMarkers:
			problem = "the file has more than the limit of 100,000 list and quote markers"
		default:
			continue
		}
		return diag.Fail("LIMIT_EXCEEDED", "%s", problem).At(d.At(i, 0)).Remedy("flatten or shorten the lists and quotes")
	}
	return nil
}

// nesting counts a line's leading list and quote markers, and the white space among them.
func nesting(line string) (markers, indent int) {
	if rule := strings.Trim(line, " \t"); rule == "" || strings.IndexByte("-*_", rule[0]) >= 0 && strings.Trim(rule, rule[:1]+" ") == "" {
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

// listMarker is the width of a leading "-" or "12.", or 0.
func listMarker(line string) int {
	width := 0
	for width < len(line) && line[width] >= '0' && line[width] <= '9' {
		width++
	}
	signs := "-+*"
	if width > 0 {
		signs = ".)"
	}
	if width == len(line) || strings.IndexByte(signs, line[width]) < 0 {
		return 0
	}
	if width++; width < len(line) && line[width] != ' ' && line[width] != '\t' {
		return 0
	}
	return width
}

// Unlisted is a line without its indent and list marker.
func Unlisted(line string) string {
	line = strings.TrimSpace(line)
	return strings.TrimSpace(line[listMarker(line):])
}
