package git

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

// Excerpt cuts a long log, such as a hook's, down to its first line and its last ones.
func Excerpt(outcome world.Outcome) world.Outcome {
	const lastLines, width = 15, 200
	var lines []string
	for line := range strings.Lines(diag.WithoutEscapes(outcome.Stdout + "\n" + outcome.Stderr)) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, diag.Shorten(line, width))
		}
	}
	if len(lines) > lastLines+1 {
		lines = slices.Replace(lines, 1, len(lines)-lastLines, "…")
	}
	outcome.Stdout, outcome.Stderr = "", strings.Join(lines, "\n")
	return outcome
}
