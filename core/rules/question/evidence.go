package question

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/secret"
	"pocketto/core/base/store"
	"pocketto/core/format/review"
	"pocketto/core/format/testsource"
)

// These keep a packet short. What is left out still counts for the id.
const mostLines, longestLine, mostOfAKind = 12, 160, 6

// evidence is the lines that a question shows, and what its id is made from.
type evidence struct {
	lines []string
	facts []string // without line numbers, which move when nothing has changed
}

func (e *evidence) add(lines ...string) {
	e.lines, e.facts = append(e.lines, lines...), append(e.facts, lines...)
}

// quote shows the source lines of some statements, each once.
func (e *evidence) quote(sign string, source []string, statements ...testsource.Statement) {
	shown := 0
	for _, statement := range statements {
		e.facts = append(e.facts, sign+statement.Key)
		for number := max(statement.Line, shown+1); number <= min(statement.Last, len(source)); number++ {
			// A secret must stay whole until it is redacted.
			line := diag.Shorten(strings.TrimSpace(source[number-1]), 10*longestLine)
			e.lines = append(e.lines, sign+strconv.Itoa(number)+": "+line)
			shown = number
		}
	}
}

// ask gives no question when there is no evidence.
func (e *evidence) ask(kind review.QuestionKind, headline string) []review.Question {
	if len(e.facts) == 0 {
		return nil
	}
	text := diag.Printable(headline)
	// The key that spans several lines is known only while they are together.
	shown := secret.Redact(strings.Join(e.lines[:min(len(e.lines), mostLines)], "\n"))
	for line := range strings.Lines(shown) {
		text += "\n" + diag.Printable(diag.Shorten(strings.ToValidUTF8(strings.TrimSpace(line), "?"), longestLine))
	}
	if rest := len(e.lines) - mostLines; rest > 0 {
		text += "\n… and " + strconv.Itoa(rest) + " more"
	}
	id := "Q" + store.Hash(headline + "\x00" + strings.Join(e.facts, "\x00"))[:6]
	return []review.Question{{ID: id, Kind: kind, Text: text}}
}

func askAbout(kind review.QuestionKind, headline string, lines []string) []review.Question {
	var e evidence
	e.add(lines...)
	return e.ask(kind, headline)
}

// bounded gathers the questions of a kind that has too many into one.
func bounded(questions []review.Question) (kept []review.Question) {
	counts, rest := map[review.QuestionKind]int{}, map[review.QuestionKind]*evidence{}
	var crowded []review.QuestionKind
	for _, q := range questions {
		counts[q.Kind]++
		if counts[q.Kind] <= mostOfAKind {
			kept = append(kept, q)
			continue
		}
		if rest[q.Kind] == nil {
			rest[q.Kind], crowded = &evidence{}, append(crowded, q.Kind)
		}
		more := rest[q.Kind]
		more.lines, more.facts = append(more.lines, q.Headline()), append(more.facts, q.ID)
	}
	for _, kind := range crowded {
		kept = append(kept, rest[kind].ask(kind, "There are more of this kind. Is each right?")...)
	}
	return kept
}
