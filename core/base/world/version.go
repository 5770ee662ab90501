package world

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// VersionOf is what a program says its version is, or empty if it cannot be run.
func (w *World) VersionOf(program string) string {
	outcome, err := w.Run(Program{Argv: []string{program, "--version"}, Dir: w.Dir, Timeout: time.Minute, Limit: 1 << 16})
	if err != nil || !outcome.Succeeded() {
		return ""
	}
	line, _, _ := strings.Cut(cmp.Or(outcome.Stdout, outcome.Stderr), "\n")
	return cmp.Or(strings.TrimSpace(line), program)
}

// Older reports whether the first version in a text, such as "git version
// 2.25.1.windows.1", comes before minimum. A text with no version does not.
func Older(text, minimum string) bool {
	found, needed := versionIn(text), versionIn(minimum)
	shared := min(len(found), len(needed))
	return slices.Compare(found[:shared], needed[:shared]) < 0
}

func versionIn(text string) (numbers []int) {
	start := strings.IndexAny(text, "0123456789")
	if start < 0 {
		return nil
	}
	text = text[start:]
	dotted := strings.TrimSuffix(text, strings.TrimLeft(text, "0123456789."))
	for part := range strings.SplitSeq(dotted, ".") {
		numbers = append(numbers, number(part))
	}
	return numbers
}
