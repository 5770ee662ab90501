package review

// Reviewers also object in plain sentences. No list of phrases finds them all, so
// the prose is kept in the review too. A match never fails a task: the answer is
// refused, and the reviewer says what it means in the findings.

import (
	"slices"
	"strings"
	"unicode"
)

// In a phrase, "|" divides the choices for a word, "?" lets it be absent, and "$" is the clause's end.
const (
	theWork  = "$|it|this|anything|diff|change|changes|commit|commits|code|packet|patch|work"
	gravity  = "critical|blocking|serious|severe|major|important"
	aFault   = "bug|bugs|issue|issues|problem|problems|flaw|flaws|defect|defects|vulnerability|regression|finding|findings"
	toAccept = "merge|ship|approve|accept|land"
	accepted = "merged|shipped|approved|accepted|landed"
)

// refusals object however the clause begins.
var refusals = []string{
	"do|would|can|will not " + toAccept + " $|it|this|yet|until|before|as",
	"should|must|can not be " + accepted + " $|yet|until|before|as|in|without",
	"not ?yet ready|safe|fit to|for ?be merging|production|" + toAccept + "|" + accepted,
	"not mergeable",
	"i|we reject|rejected $|it|this",
	"i|we ?am|are request|requesting changes",
	"could|can|did|have not review|reviewed|read|access|open|see ?the " + theWork,
	"unable|failed to review|read|access|open|see ?the " + theWork,
	"not able to review|read|access|open|see ?the " + theWork,
	"no review was done|performed|possible",
}

// alarms object unless the clause denies them, or says that they are mended.
var alarms = []string{
	gravity + " ?security|logic|correctness " + aFault,
	"blocks ?the merge|merging",
	"a|one ?merge blocker",
	"must|needs|need ?to be fixed|addressed|resolved before",
	"needs|requires changes|fixes|work before",
}

var contractions = strings.NewReplacer(
	"cannot", "can not", "can't", "can not", "can’t", "can not", "won't", "will not", "won’t", "will not",
	"n't", " not", "n’t", " not", " but ", ".", " however", ".")

// objectingClause is the first clause that rejects the work or says that it was not reviewed, or empty.
func objectingClause(prose string) string {
	clauses := strings.FieldsFunc(contractions.Replace(strings.ToLower(prose)), func(r rune) bool {
		return strings.ContainsRune(".;:!?—\n", r)
	})
	for i, clause := range clauses {
		answeredNone := i+1 < len(clauses) && saysNone(tokens(clauses[i+1]))
		if refuses(clause) || !answeredNone && raisesAlarm(tokens(clause)) {
			return strings.TrimSpace(clause)
		}
	}
	return ""
}

func tokens(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func refuses(clause string) bool {
	for part := range strings.SplitSeq(clause, ",") {
		words := tokens(part)
		if slices.ContainsFunc(refusals, func(phrase string) bool { return findPhrase(words, phrase) >= 0 }) {
			return true
		}
	}
	return false
}

func raisesAlarm(words []string) bool {
	isOpen := findPhrase(words, "be|not ?yet fixed|resolved|addressed") >= 0
	isMended := findPhrase(words, "fixed|fixes|resolved|resolves|addressed|addresses|gone|prevents|avoids") >= 0
	noneFound := findPhrase(words, "found none|nothing") >= 0 || findPhrase(words, "not found") >= 0
	if noneFound || isMended && !isOpen {
		return false
	}
	return slices.ContainsFunc(alarms, func(phrase string) bool {
		at := findPhrase(words, phrase)
		return at >= 0 && findPhrase(words[:at], "no|not|non|none|nothing|neither|never|without|zero|0") < 0
	})
}

func saysNone(words []string) bool {
	return startsWith(words, []string{"none|nothing|0|n"}) || startsWith(words, []string{"no", "$|issues|findings"})
}

// findPhrase is where a phrase starts, or -1.
func findPhrase(words []string, phrase string) int {
	pattern := strings.Fields(phrase)
	for i := range words {
		if startsWith(words[i:], pattern) {
			return i
		}
	}
	return -1
}

func startsWith(words, pattern []string) bool {
	for _, slot := range pattern {
		choices, optional := strings.CutPrefix(slot, "?")
		word := "$"
		if len(words) > 0 {
			word = words[0]
		}
		if strings.Contains("|"+choices+"|", "|"+word+"|") {
			words = words[min(1, len(words)):]
		} else if !optional {
			return false
		}
	}
	return true
}
