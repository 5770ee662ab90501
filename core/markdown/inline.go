package markdown

import "strings"

// CutCode takes the first code span out of a line.
func CutCode(line string) (before, code, after string, found bool) {
	start := strings.IndexByte(line, '`')
	if start < 0 {
		return line, "", "", false
	}
	rest := strings.TrimLeft(line[start:], "`")
	code, after, found = strings.Cut(rest, line[start:len(line)-len(rest)])
	return line[:start], strings.TrimSpace(code), after, found
}

// Target is the path in a value that may be written as code or as a link.
func Target(value string) string {
	if before, code, _, found := CutCode(value); found && before == "" {
		return code
	}
	if _, link, found := strings.Cut(value, "]("); found && value[0] == '[' {
		if end := strings.LastIndexByte(link, ')'); end >= 0 {
			return strings.Trim(link[:end], "<>")
		}
	}
	return value
}

// Squeeze trims text and makes each run of white space one space.
func Squeeze(text string) string {
	text = strings.TrimSpace(text)
	// Most text is squeezed already, and is not worth copying.
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && text[i+1] == ' ' {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// Label finds the first "**Name:** value" outside fences and comments, and
// returns its line, the value's position in it, and the value.
func (d *Document) Label(name string) (line, at int, value string) {
	for i, candidate := range d.Lines {
		if candidate.Literal() {
			continue
		}
		for rest := candidate.Text; ; {
			_, after, found := strings.Cut(rest, "**")
			if !found {
				break
			}
			if rest = after; len(rest) < len(name)+3 || !strings.EqualFold(rest[:len(name)], name) {
				continue
			}
			if end := rest[len(name):][:3]; end == ":**" || end == "**:" {
				rest = strings.TrimLeft(rest[len(name)+3:], " \t")
				return i, len(candidate.Text) - len(rest), strings.TrimSpace(rest)
			}
		}
	}
	return -1, 0, ""
}
