package review

import (
	"slices"
	"strings"
	"unicode"
)

// The words that reviewers use for ours. One that could mean either a fix
// round or none, such as "Medium", is left out, and so is refused.
var severityWords = map[string]string{
	"critical": Critical, "blocker": Critical,
	"important": Important, "high": Important, "major": Important,
	"minor": Minor, "low": Minor, "nit": Minor, "nitpick": Minor, "trivial": Minor,
}

// verdictWords says of each whether it means a pass.
var verdictWords = map[string]bool{
	"pass": true, "passed": true, "review pass": true, "approve": true, "approved": true, "lgtm": true, "true": true,
	"fail": false, "failed": false, "review fail": false, "reject": false, "rejected": false, "false": false,
	"blocked": false, "request changes": false, "changes requested": false, "needs changes": false,
	"needs work": false, "not approved": false, "do not merge": false,
}

// The keys, and the labels in prose, under which a verdict is given.
var verdictKeys = []string{"verdict", "final verdict", "status", "result", "assessment", "approved", "pass", "passed"}

// wordsOf is a text's words in lower case, without marks, emphasis or emoji.
func wordsOf(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// severityOf is the severity that a word stands for, or empty.
func severityOf(word string) string { return severityWords[wordsOf(word)] }

// objection is the first line of prose that gives a failing verdict or a blocking finding, or empty.
func objection(prose string) string {
	for line := range strings.Lines(prose) {
		label, value := line, ""
		if end := strings.IndexAny(line, ":]—"); end >= 0 {
			label, value = line[:end], line[end:]
		}
		countsNone := strings.Trim(value, ": *\n") == "0"
		label, value = wordsOf(label), wordsOf(value)
		if !countsNone && (rejects(label, value) || raises(label, value)) {
			return strings.TrimSpace(line)
		}
	}
	return objectingClause(prose)
}

func rejects(label, value string) bool {
	if label != "overall" && !slices.Contains(verdictKeys, label) {
		passes, known := verdictWords[label]
		return known && !passes && value == "" && label != "false"
	}
	for words, passes := range verdictWords {
		if !passes && strings.HasPrefix(value+" ", words+" ") {
			return true
		}
	}
	return false
}

func raises(label, value string) bool {
	if label == "severity" {
		label = value
	}
	first, _, _ := strings.Cut(value, " ")
	isNone := slices.Contains([]string{"", "none", "nothing", "n"}, first) || value == "no issues" || value == "no findings"
	severity := severityWords[strings.TrimSuffix(strings.TrimSuffix(label, " issue"), " finding")]
	return !isNone && (severity == Critical || severity == Important)
}
