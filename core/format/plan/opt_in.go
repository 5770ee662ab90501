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
	return slices.ContainsFunc(strings.Split(text, ". "), marksSentence)
}

func marksSentence(sentence string) bool {
	var lead []string
	endsClause := func(r rune) bool { return strings.ContainsRune("()[]—–,;:.#", r) }
	for clause := range strings.FieldsFuncSeq(sentence, endsClause) {
		words := strings.Fields(clause)
		if len(words) == 0 {
			continue
		}
		first, last := words[0], words[len(words)-1]
		opens := first == "opt-in" || first == "optionally"
		closes := last == "opt-in" || last == "optional"
		subject := slices.Concat(lead, wordsOf(strings.Join(words[:len(words)-1], " ")))
		if opens && !describesProduct(lead) || closes && !describesProduct(subject) {
			return true
		}
		lead = append(lead, wordsOf(clause)...)
	}
	return false
}

var (
	buildingVerbs = strings.Fields("add implement create make write update change extend introduce support accept " +
		"allow expose show render mark define give rename")
	productParts = strings.Fields("parameter parameters param argument arguments field fields property prop attribute " +
		"column flag option setting checkbox toggle banner button input header")
	runningWords = strings.Fields("run verify verification test tests check live smoke paid benchmark")
)

// describesProduct reports that a mark after these words is about what is being built, and not about the step.
func describesProduct(words []string) bool {
	if len(words) > 0 && (words[0] == "task" || words[0] == "step") {
		words = words[1:]
	}
	if len(words) == 0 || anyAmong(words, runningWords) {
		return false
	}
	return slices.Contains(buildingVerbs, words[0]) || slices.Contains(productParts, words[len(words)-1])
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
