package packet

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/secret"
)

// The words that an implementer's report ends with.
const (
	Done         = "DONE"
	Concerns     = "DONE_WITH_CONCERNS"
	NeedsContext = "NEEDS_CONTEXT"
	Blocked      = "BLOCKED"
)

const maxRemark = 600

// ReadReport finds the last line of an implementer's answer that begins or ends
// with one of the words. Without one the outcome is empty: git tells what was done.
func ReadReport(answer string) (outcome, remark string) {
	const decoration = " \t\r\n#*_`>:.,-–—()"
	answer = secret.Redact(answer)
	lines := strings.Split(answer, "\n")
	remark = answer
search:
	for i, line := range slices.Backward(lines) {
		line = strings.Trim(line, decoration)
		for _, word := range []string{Concerns, NeedsContext, Blocked, Done} {
			before, after, found := strings.Cut(line, word)
			label := strings.ToLower(strings.Trim(before, decoration))
			opens := slices.Contains([]string{"", "status", "result", "report", "outcome"}, label) && (after == "" || strings.TrimLeft(after, decoration) != after)
			// "…. BLOCKED" ends a report; "is no longer BLOCKED" does not.
			closes := after == "" && strings.HasSuffix(strings.TrimRight(before, " *`"), ".")
			if found && (opens || closes) {
				_, after, _ = strings.Cut(strings.Join(lines[i:], "\n"), word)
				if outcome, remark = word, strings.TrimLeft(after, decoration); remark == "" {
					remark = strings.Join(lines[:i], "\n") + " " + before
				}
				break search
			}
		}
	}
	return outcome, diag.Shorten(strings.Join(strings.Fields(remark), " "), maxRemark)
}
