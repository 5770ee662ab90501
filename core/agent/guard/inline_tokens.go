package guard

import "strings"

type tokenKind int

const (
	punctuation tokenKind = iota
	identifier            // or a number
	quoted
)

type token struct {
	kind tokenKind
	text string
}

// lex splits a one-off program into strings, names and single marks. It drops comments that start with #.
func lex(text string) (tokens []token) {
	for text != "" {
		length := 1
		switch first := text[0]; {
		case first == ' ' || first == '\t' || first == '\r':
		case first == '#':
			line, _, _ := strings.Cut(text, "\n")
			length = len(line)
		case first == '"' || first == '\'' || first == '`':
			var content string
			content, length = quotedAt(text)
			tokens = append(tokens, token{quoted, content})
		case inName(rune(first)):
			length = len(text) - len(strings.TrimLeftFunc(text, inName))
			// The f of f"…" belongs to the string.
			beforeQuote := strings.ContainsAny(text[length:min(length+1, len(text))], `"'`)
			if length > 2 || !beforeQuote {
				tokens = append(tokens, token{identifier, text[:length]})
			}
		default:
			tokens = append(tokens, token{punctuation, text[:1]})
		}
		text = text[length:]
	}
	return tokens
}

// quotedAt reads the string that text starts with. A lone quote, as in a comment, reaches only to its line's end.
func quotedAt(text string) (content string, length int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for at := len(quote); at < len(text); at++ {
		switch {
		case text[at] == '\\':
			at++
		case strings.HasPrefix(text[at:], quote):
			return text[len(quote):at], at + len(quote)
		case text[at] == '\n' && (quote == `"` || quote == "'"):
			return "", at
		}
	}
	return "", len(text)
}

func inName(r rune) bool {
	isLetter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
	return r == '_' || r >= '0' && r <= '9' || isLetter
}
