package diag

import (
	"strings"
	"unicode"
)

const (
	escape       = "\x1b"
	shortControl = "\u009b" // the one-character form of ESC [
)

// WithoutEscapes drops a terminal's escape sequences (ECMA-48), and keeps the text between them.
func WithoutEscapes(text string) string {
	text = strings.ReplaceAll(text, shortControl, escape+"[")
	if !strings.Contains(text, escape) {
		return text
	}
	parts := strings.Split(text, escape)
	for i, sequence := range parts[1:] {
		parts[i+1] = afterSequence(sequence)
	}
	return strings.Join(parts, "")
}

// afterSequence is what follows the sequence that an ESC has begun.
func afterSequence(text string) string {
	if text == "" {
		return ""
	}
	// A title or a link's target runs to a bell or to the next ESC. One that never ends takes only its line.
	if strings.IndexByte("]PX^_", text[0]) >= 0 {
		if end := strings.IndexAny(text, "\a\n"); end >= 0 {
			return strings.TrimPrefix(text[end:], "\a")
		}
		return ""
	}
	rest := strings.TrimLeft(text, `!"#$%&'()*+,-./`)
	if parameters, isControl := strings.CutPrefix(text, "["); isControl {
		rest = strings.TrimLeftFunc(parameters, func(r rune) bool { return r > ' ' && r < '@' })
	}
	if hasFinal := rest != "" && rest[0] >= '0' && rest[0] <= '~'; hasFinal {
		return rest[1:]
	}
	return rest
}

// Name is a title as it may be stored and shown anywhere: one line, with nothing that a terminal acts on.
func Name(text string) string {
	kept := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, WithoutEscapes(text))
	return strings.TrimSpace(Printable(kept))
}
