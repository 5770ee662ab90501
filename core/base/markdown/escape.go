package markdown

import (
	"strings"

	"pocketto/core/base/diag"
)

// Cell keeps the Markdown of a plan's heading inside one table cell.
func Cell(text string) string { return strings.ReplaceAll(text, "|", `\|`) }

// Uncell undoes Cell.
func Uncell(cell string) string { return strings.ReplaceAll(cell, `\|`, "|") }

// Plain makes any text one line that Markdown shows as it is.
func Plain(text string) string {
	var out strings.Builder
	text = strings.TrimSpace(diag.Printable(text))
	marker := listMarker(text)
	for i, r := range text {
		switch {
		case r == '<':
			// An entity, so that not even a program that searches the bytes finds a marker.
			out.WriteString("&lt;")
			continue
		case r == '_' && insideWord(text, i):
		case strings.ContainsRune("\\`*_[]>|#~&", r), i == marker-1, i == 0 && (r == '-' || r == '='):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func inWord(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Fence quotes a block behind a fence that nothing inside it can close.
func Fence(block string) string {
	longest, run := 2, 0
	for i := range len(block) {
		run++
		if block[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimRight(block, "\n") + "\n" + fence
}

func insideWord(text string, at int) bool {
	return at > 0 && at+1 < len(text) && inWord(text[at-1]) && inWord(text[at+1])
}
