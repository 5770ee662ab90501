package testsource

import (
	"path"
	"strings"
)

// Language is a family of syntax.
type Language int

// The languages. Any other file is Data, which is read by the line.
const (
	Data Language = iota
	Go
	JavaScript
	Python
	Rust
	Shell
)

// LanguageOf goes by a file's extension.
func LanguageOf(file string) Language {
	switch path.Ext(file) {
	case ".go":
		return Go
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return JavaScript
	case ".py":
		return Python
	case ".rs":
		return Rust
	case ".sh", ".bash", ".bats":
		return Shell
	}
	return Data
}

// token is a word, a mark or a literal. A string's text starts with `"`, however it was quoted.
type token struct {
	text       string
	line       int
	column     int
	startsLine bool
}

func (t token) isString() bool { return strings.HasPrefix(t.text, `"`) }

func isWordByte(c byte) bool {
	isLetter := c >= 0x80 || c|0x20 >= 'a' && c|0x20 <= 'z'
	isDigit := c >= '0' && c <= '9'
	return isLetter || isDigit || c == '_' || c == '$'
}

// tokenize drops comments, but for Go's build constraints, which can switch a file off.
func tokenize(language Language, text string) (tokens []token) {
	line, lineStart, previous := 1, 0, token{}
	for at := 0; at < len(text); {
		length, spelling := scan(language, text[at:], previous.text)
		if spelling != "" {
			previous = token{text: spelling, line: line, column: at - lineStart, startsLine: lineStart > 0 || at == 0}
			tokens = append(tokens, previous)
			lineStart = 0
		}
		line += strings.Count(text[at:at+length], "\n")
		if text[at] == '\n' {
			lineStart = at + 1
		}
		at += length
	}
	return tokens
}

// scan measures what the text starts with. Its spelling is empty for space and comments.
func scan(language Language, text, previous string) (length int, spelling string) {
	c, slashes := text[0], language != Python
	switch {
	case strings.HasPrefix(text, "//go:build"):
		length = restOfLine(text)
		return length, text[:length]
	case c <= ' ' || c == '\\':
		return 1, ""
	case slashes && strings.HasPrefix(text, "//"), !slashes && c == '#':
		return restOfLine(text), ""
	case slashes && strings.HasPrefix(text, "/*"):
		comment, _, _ := strings.Cut(text, "*/")
		return min(len(comment)+2, len(text)), ""
	case isWordByte(c):
		for length < len(text) && isWordByte(text[length]) {
			length++
		}
		return length, text[:length]
	}
	if quote := quoteAt(language, text, previous); quote != "" {
		return scanString(language, text, quote)
	}
	return 1, text[:1]
}

func restOfLine(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

// quoteAt is the mark that opens a literal, or empty. A Rust lifetime and a division open none.
func quoteAt(language Language, text, previous string) string {
	c := text[0]
	isLifetime := language == Rust && len(text) > 2 && text[1] != '\\' && text[2] != '\''
	switch {
	case language == Python && (strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''")):
		return text[:3]
	case c == '\'' && isLifetime:
		return ""
	case c == '"', c == '\'', c == '`', c == '/' && language == JavaScript && strings.Contains("(,=[:!&|?", previous):
		return text[:1]
	}
	return ""
}

var unescapeQuotes = strings.NewReplacer(`\'`, `'`, `\"`, `"`)

// scanString ends an unclosed literal with its line, so that one misread quote spoils little.
func scanString(language Language, text, quote string) (length int, spelling string) {
	isRaw := language == Go && quote == "`"
	spansLines := quote == "`" || len(quote) == 3 || language == Rust
	end := len(quote)
	for end < len(text) && !strings.HasPrefix(text[end:], quote) {
		if text[end] == '\n' && !spansLines {
			return end, `"` + text[len(quote):end]
		}
		if text[end] == '\\' && !isRaw && end+1 < len(text) {
			end++
		}
		end++
	}
	return min(end+len(quote), len(text)), `"` + unescapeQuotes.Replace(text[len(quote):end])
}

// tokens is a stretch of source. Reading past either end gives nothing.
type tokens []token

func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].text
}

// nesting is 1 for a bracket that opens, and -1 for one that closes.
func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// after is the position that follows the group which opens at i.
func (ts tokens) after(i int) int {
	for depth := 0; i < len(ts); i++ {
		depth += nesting(ts[i].text)
		if depth <= 0 {
			return i + 1
		}
	}
	return len(ts)
}

// among reports whether a list of words, divided by spaces, holds one.
func among(word, list string) bool {
	for choice := range strings.SplitSeq(list, " ") {
		if choice == word {
			return true
		}
	}
	return false
}
