package plan

import (
	"slices"
	"strings"

	"pocketto/core/base/markdown"
)

// marksOptIn reports a line that sets the word apart, as "Run (opt-in):" and "Optional: …" do.
// "Run the tests of the opt-in banner" and "… for optional fields" only speak of such a thing.
func marksOptIn(line string) bool {
	lower := strings.ToLower(line)
	if !strings.Contains(lower, "opt") {
		return false
	}
	var prose strings.Builder
	for found := true; found; {
		var before string
		before, _, lower, found = markdown.CutCode(lower)
		prose.WriteString(before + ";")
	}
	text := strings.NewReplacer(" - ", ";", "opt in", "opt-in", "opt‑in", "opt-in", "*", "").Replace(prose.String())
	clauses := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("()[]—–,;:.#", r) })
	return slices.ContainsFunc(clauses, func(clause string) bool {
		words := strings.Fields(clause)
		if len(words) == 0 {
			return false
		}
		first, last := words[0], words[len(words)-1]
		return first == "opt-in" || last == "opt-in" || first == "optionally" || last == "optional"
	})
}

// markOptIn spreads the marks. A command that one step marks is opt-in in every step. The task's own
// marker, `[opt-in: RUN_LIVE]`, covers the commands that name its variable or, if no command stands out, all.
func (t *Task) markOptIn(found []labelled) {
	_, marker, taskIsMarked := strings.Cut(strings.ToLower(t.Annotation), "opt-in")
	marker, _, _ = strings.Cut(marker, "]")
	variable, _, _ := strings.Cut(strings.Trim(marker, ": `"), "=")
	marked := map[string]bool{}
	for _, code := range found {
		if code.optIn || variable != "" && strings.Contains(strings.ToLower(code.code), variable+"=") {
			marked[code.code] = true
		}
	}
	for i := range found {
		found[i].optIn = marked[found[i].code] || taskIsMarked && len(marked) == 0
	}
}
