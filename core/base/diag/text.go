package diag

import (
	"fmt"
	"strings"
	"unicode"
)

// Text builds output for a terminal, on which users' text stays text.
type Text struct{ out []byte }

// Styled is text with our own escape sequences, which Line lets through.
type Styled string

// Line prints one line, making every string argument printable.
func (t *Text) Line(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = Printable(text)
		}
	}
	t.out = append(fmt.Appendf(t.out, format, args...), '\n')
}

// Indented prints each line of a block after a prefix.
func (t *Text) Indented(prefix, block string) {
	for line := range strings.Lines(block) {
		t.Line("%s%s", prefix, strings.TrimRight(line, "\r\n"))
	}
}

// Append adds other's lines.
func (t *Text) Append(other Text) { t.out = append(t.out, other.out...) }

func (t *Text) String() string { return string(t.out) }

// Printable replaces what could move the cursor, start a new line or reorder
// the text around it.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return ' '
		case r != '\t' && unicode.IsControl(r), r >= '\u202a' && r <= '\u202e', r >= '\u2066' && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// WithoutColour drops the colour sequences from a program's output.
func WithoutColour(output string) string {
	var out strings.Builder
	for {
		before, sequence, found := strings.Cut(output, "\x1b[")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		output = strings.TrimPrefix(strings.TrimLeft(sequence, "0123456789;"), "m")
	}
}

// Shorten cuts text to at most limit characters.
func Shorten(text string, limit int) string {
	if _, rest := cutRunes(text, limit); rest == "" {
		return text
	}
	head, _ := cutRunes(text, limit-1)
	return head + "…"
}

func cutRunes(text string, count int) (head, rest string) {
	for at := range text {
		if count == 0 {
			return text[:at], text[at:]
		}
		count--
	}
	return text, ""
}

// Quoted shows a user's value inside a message.
func Quoted(value string) string { return `"` + Shorten(value, 80) + `"` }

// Some lists the first few items and counts the rest.
func Some(items []string) string {
	const shown = 10
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// Count is "1 task" or "2 tasks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
