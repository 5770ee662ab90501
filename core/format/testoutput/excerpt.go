package testoutput

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/secret"
)

// The size of an excerpt.
const (
	shownLines = 60
	shownWidth = 200
)

// Excerpt is the start and the end of the failure's lines, without secrets.
func (r Report) Excerpt() string {
	// A cut could hide a secret from the search, and a search of everything is slow. So it has a margin.
	const margin = 5
	lines := slices.DeleteFunc(slices.Clone(r.FailureLines), isNoise)
	redacted := secret.Redact(strings.Join(clip(lines, margin*shownLines, margin*shownWidth), "\n"))
	return strings.Join(clip(strings.Split(redacted, "\n"), shownLines, shownWidth), "\n")
}

// isNoise reports a blank line, or a stack frame that is not the project's.
func isNoise(line string) bool {
	text := strings.TrimSpace(line)
	isFrame := strings.HasPrefix(text, "at ")
	inLibrary := strings.Contains(text, "node_modules") || strings.Contains(text, "/rustc/")
	inNode := strings.Contains(text, "(node:") && strings.HasSuffix(text, ")") || strings.HasPrefix(text, "at node:")
	return text == "" || isFrame && inLibrary || inNode
}

func clip(lines []string, count, width int) (kept []string) {
	if len(lines) > count+1 {
		lines = slices.Concat(lines[:count/2], []string{"…"}, lines[len(lines)-count/2:])
	}
	for _, line := range lines {
		kept = append(kept, diag.Shorten(line, width))
	}
	return kept
}
