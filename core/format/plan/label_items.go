package plan

// A label may have several commands below it: fences in a row, or items that each have a name.

import (
	"slices"
	"strings"

	"pocketto/core/base/markdown"
)

var (
	testKinds = strings.Fields("unit integration e2e end smoke acceptance types type build format coverage")
	// An item with such a name tells of a command, or is one for the user.
	remarkNames = strings.Fields("expect expected expects output prints result note notes file files manual manually")
	// Its command is for another purpose or occasion.
	asideNames = strings.Fields("if on otherwise deploy release publish rollback undo cleanup reset fix migrate")
)

func anyAmong(words, list []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
}

// itemDepth is the indent of a list item, or -1 for any other line.
func itemDepth(line markdown.Line) int {
	if markdown.Unlisted(line.Text) == strings.TrimSpace(line.Text) {
		return -1
	}
	return len(line.Text) - len(strings.TrimLeft(line.Text, " \t"))
}

// namedItem reads an item such as "- unit: `npm test`" below a label, and reports whether the line is one.
func (r *labelReader) namedItem(line markdown.Line, item string) bool {
	before, _, _, _ := markdown.CutCode(item)
	isBelowLabel := itemDepth(line) > r.labelDepth && !isStep(line)
	if !isBelowLabel || !strings.Contains(before, ":") {
		return false
	}
	name := labelOf(strings.ReplaceAll(item, "**", ""))
	words := strings.Fields(name)
	codes, follows := announced(item, false)
	if anyAmong(words, remarkNames) {
		r.expected = !follows
		return true
	}
	isAside := anyAmong(words, asideNames)
	namesTests := anyAmong(words, testKinds) || aboutTests(name)
	if follows {
		r.expected = namesTests && !isAside && !marksOptIn(item)
		return r.expected
	}
	label := r.label
	for _, code := range codes {
		isSure := !isAside && (namesTests || startsProgram(code))
		r.label = label
		if !isSure {
			r.label.certainty = min(label.certainty, vague)
		}
		r.add(marksOptIn(item), code)
	}
	r.label = label
	return true
}

func startsProgram(code string) bool {
	word, _, _ := strings.Cut(code, " ")
	return strings.HasPrefix(word, "./") || word == "cd" || slices.Contains(runners, word)
}

// continuesCommands tells a later fence of commands from one that shows what the first prints.
func continuesCommands(fence []markdown.Line) bool {
	isPrompt := func(line markdown.Line) bool { return strings.HasPrefix(strings.TrimSpace(line.Text), "$ ") }
	language := strings.TrimSpace(strings.TrimLeft(markdown.Unlisted(fence[0].Text), "`~"))
	if language != "" && !strings.EqualFold(language, "console") {
		return true
	}
	return slices.ContainsFunc(fence, isPrompt) || len(fence) > 1 && startsProgram(strings.TrimSpace(fence[1].Text))
}

// joinsFences reports a line such as "and then:".
func joinsFences(text string) bool {
	return slices.Contains([]string{"and", "then", "and then"}, strings.ToLower(strings.Trim(text, "*:, ")))
}
