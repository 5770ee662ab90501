package packet

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/secret"
)

// Outcome is the word that an implementer's report ends with.
type Outcome string

// The outcomes.
const (
	Done         Outcome = "DONE"
	Concerns     Outcome = "DONE_WITH_CONCERNS"
	NeedsContext Outcome = "NEEDS_CONTEXT"
	Blocked      Outcome = "BLOCKED"
)

const (
	longestRemark = 600
	decoration    = " \t\r\n#*_`>:.,-–—()"
)

// labels may stand before the word at the start of a line.
var labels = []string{"", "status", "result", "report", "outcome"}

// ReadReport finds the last line of an implementer's answer that begins or ends
// with one of the words. Without one the outcome is empty: git tells what was done.
func ReadReport(answer string) (outcome Outcome, remark string) {
	answer = secret.Redact(answer)
	lines := strings.Split(answer, "\n")
	for i, line := range slices.Backward(lines) {
		word, before := outcomeIn(line)
		if word == "" {
			continue
		}
		// The remark follows the word or, if nothing does, precedes it.
		_, after, _ := strings.Cut(strings.Join(lines[i:], "\n"), string(word))
		preceding := strings.Join(lines[:i], "\n") + " " + before
		return word, oneLine(cmp.Or(strings.TrimLeft(after, decoration), preceding))
	}
	return "", oneLine(answer)
}

// outcomeIn is the word that opens or closes a line, if one does, and what stands before it.
func outcomeIn(line string) (Outcome, string) {
	line = strings.Trim(line, decoration)
	for _, word := range []Outcome{Concerns, NeedsContext, Blocked, Done} {
		before, after, found := strings.Cut(line, string(word))
		wordEnds := after == "" || strings.TrimLeft(after, decoration) != after
		opens := wordEnds && slices.Contains(labels, strings.ToLower(strings.Trim(before, decoration)))
		// "…. BLOCKED" ends a report; "is no longer BLOCKED" does not.
		closes := after == "" && strings.HasSuffix(strings.TrimRight(before, " *`"), ".")
		if found && (opens || closes) {
			return word, before
		}
	}
	return "", ""
}

func oneLine(text string) string {
	return diag.Shorten(strings.Join(strings.Fields(text), " "), longestRemark)
}
