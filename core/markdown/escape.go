package markdown

import (
	"strings"

	"pocketto/core/diag"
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
		if strings.ContainsRune("\\`*_[]<>|#~&", r) || i == marker-1 {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Fence quotes a block behind a fence that nothing inside it can close.
func Fence(block string) string {
	longest, run := 2, 0
	for i := range len(block) {
		if run++; block[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimRight(block, "\n") + "\n" + fence
}
