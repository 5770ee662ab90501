package markdown

import (
	"strings"
	"unicode"
)

// A header's fields are written "**Spec:** value", one to a line. People also
// leave out the bold, or use a list or a table, and a formatter runs the lines
// together and breaks them anywhere, even inside a name. So a field is found
// by the words of its paragraph, and its value ends where the next field starts.

const emphasis = "*_"

// Label finds the first field of a name outside fences and comments, and returns
// the line on which its value starts, the value's position in it, and the value.
// The line is -1 when there is none. Below the header only a bold name counts.
func (d *Document) Label(name string) (line, at int, value string) {
	header := d.FirstSection()
	for _, search := range []struct {
		first, end int
		bold       bool
	}{{0, header, true}, {0, header, false}, {header, len(d.Lines), true}} {
		for i, end := search.first, 0; i < search.end; i = end {
			end = d.ParagraphEnd(i)
			text := d.Between(i, end)
			if d.Lines[i].Literal() || search.bold && !strings.Contains(text, "**") {
				continue
			}
			if start := findField(text, name, search.bold); start >= 0 {
				skipped, value := fieldValue(text[start:], Initial(text) == '|')
				offset := d.Lines[i].Offset + start + skipped
				line = d.LineAt(offset)
				return line, offset - d.Lines[line].Offset, value
			}
		}
	}
	return -1, 0, ""
}

// findField is the offset past a field's name and colon, or -1.
func findField(text, name string, bold bool) int {
	amongFields, startsLine := false, true
	for word, rest := CutWord(text); word != ""; word, rest = CutWord(rest) {
		from := text[len(text)-len(rest)-len(word):]
		// Within a sentence, "the spec: …" is no field.
		mayStart := startsLine || amongFields && isCapitalised(word)
		if bold {
			from = from[max(strings.Index(word, "**"), 0):]
			mayStart = strings.HasPrefix(from, "**")
		}
		if after, found := cutName(from, name, Initial(text) == '|'); found && mayStart {
			return len(text) - len(after)
		}
		isMarker := startsLine && (word == ">" || word == "|" || listMarker(word) == len(word))
		startsLine = isMarker || strings.HasPrefix(strings.TrimLeft(rest, " \t"), "\n")
		amongFields = amongFields || strings.Contains(word, ":")
	}
	return -1
}

// cutName takes a name, its emphasis and its colon from the start of a text.
func cutName(text, name string, inTable bool) (after string, found bool) {
	after = strings.TrimLeft(text, emphasis+"|")
	opening := strings.TrimLeft(text[:len(text)-len(after)], "|")
	for word := range strings.FieldsSeq(name) {
		after = strings.TrimLeft(after, " \t\n")
		if len(after) < len(word) || !strings.EqualFold(after[:len(word)], word) {
			return "", false
		}
		after = after[len(word):]
	}
	after, closed := strings.CutPrefix(after, opening)
	after = strings.TrimLeft(after, " \t\u00a0")
	for _, colon := range []string{":", "："} {
		if rest, isColon := strings.CutPrefix(after, colon); isColon {
			after, found = rest, true
			break
		}
	}
	if !closed {
		after = strings.TrimPrefix(strings.TrimLeft(after, " "), opening)
	}
	if cell, isCell := strings.CutPrefix(strings.TrimLeft(after, " "), "|"); isCell && inTable {
		return cell, true
	}
	return after, found
}

// fieldValue is the text up to the next field, or else one line of it, and how far in it starts.
func fieldValue(text string, inTable bool) (skipped int, value string) {
	const blank = " \t\u00a0"
	if inTable {
		text, _, _ = strings.Cut(text, "|")
	}
	body := strings.TrimLeft(text, blank)
	if strings.HasPrefix(body, "\n") {
		body = strings.TrimLeft(body, blank+"\n>")
	}
	value, _, _ = strings.Cut(body, "\n")
	for word, rest := CutWord(body); word != ""; word, rest = CutWord(rest) {
		if start := len(body) - len(rest) - len(word); startsField(body[start:]) {
			value = strings.TrimRight(joinLines(unquoted(body[:start])), blank+"|·")
			break
		}
	}
	value = strings.TrimSpace(strings.TrimSuffix(value, `\`))
	if value == "" {
		return len(text) - len(strings.TrimLeft(text, blank)), ""
	}
	return len(text) - len(body), value
}

// startsField recognises any field: up to three words, the first with a capital, and a colon.
func startsField(text string) bool {
	name, after, found := strings.Cut(text[:min(len(text), 48)], ":")
	words := strings.Fields(name)
	inBold := strings.HasPrefix(name, "**") && !strings.Contains(strings.Trim(name, "*"), "*")
	runsOn := after != "" && !strings.ContainsRune(" \t\n*_", rune(after[0]))
	if !found || len(words) == 0 || len(words) > 3 || runsOn {
		return false
	}
	for i, word := range words {
		isWord := !strings.ContainsAny(word, "./`(),")
		if !isWord || !inBold && isCapitalised(word) != (i == 0) && !strings.EqualFold(words[0], "total") {
			return false
		}
	}
	return true
}

func isCapitalised(word string) bool {
	return strings.IndexFunc(strings.TrimLeft(word, emphasis), unicode.IsUpper) == 0
}
