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
	// A remark may follow a file's name, and so may prose that a formatter has run on.
	if file, _, found := strings.Cut(strings.TrimRight(value, "*")+" ", ".md "); found {
		value = file + ".md"
	}
	return Unformatted(strings.Trim(value, `"`))
}

// Unformatted is a bare path as it was before a formatter took its stars and underscores for emphasis.
func Unformatted(path string) string {
	if !strings.ContainsAny(path, "*_") {
		return path
	}
	// In a path written for Windows, a backslash escapes nothing.
	if strings.Contains(path, "/") || strings.HasPrefix(path, `\`) {
		path = strings.NewReplacer(`\*`, "*", `\_`, "_").Replace(path)
	}
	parts := strings.Split(path, "/")
	for i, part := range parts {
		name, rest, closed := strings.Cut(strings.TrimPrefix(part, "**"), "**")
		if strings.HasPrefix(part, "**") && closed && name != "" {
			parts[i] = "__" + name + "__" + rest
		} else if part == "_" || strings.HasPrefix(part, "_.") {
			parts[i] = "*" + part[1:]
		}
	}
	return strings.Join(parts, "/")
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
