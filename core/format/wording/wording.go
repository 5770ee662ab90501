// Package wording tells whether a text still says what the user approved, and shows how it does not.
package wording

import (
	"strings"

	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/format/plan"
)

// Of names a text by its bytes and by its meaning. A missing text has the zero version.
func Of(source *store.Source) store.Version {
	if source == nil {
		return store.Version{}
	}
	return store.Version{Hash: store.Hash(source.Raw), Meaning: meaningOf(source)}
}

// Is reports whether a text, which may be missing, says what a version did. It parses only when the bytes differ.
func Is(source *store.Source, version store.Version) bool {
	if source == nil {
		return version.Hash == ""
	}
	return source.HasHash(version.Hash) || version.Meaning != "" && meaningOf(source) == version.Meaning
}

// OfPacket names what a task asks for.
func OfPacket(task *plan.Task) string {
	return meaning(task.Heading()+"\n\n"+task.Body(), task.Commands())
}

// meaningOf takes in a plan's test commands, so that nothing which passes for formatting can change what runs.
func meaningOf(source *store.Source) string {
	var commands []string
	if p, _ := plan.Parse(source); p != nil {
		for _, task := range p.Tasks {
			commands = append(commands, task.Commands()...)
		}
	}
	return meaning(source.Text, commands)
}

func meaning(text string, commands []string) string {
	const hashLength = 32
	parts := append(blocks(text, (*markdown.Document).Meaning), commands...)
	return store.Hash(strings.Join(parts, "\n"))[:hashLength]
}

// blocks is a text without what only tracks progress: its status, and the ticks in its checkboxes.
func blocks(text string, spell func(*markdown.Document) string) []string {
	doc, err := markdown.Parse("", text)
	if err != nil {
		return strings.Split(text, "\n")
	}
	if approved, _ := doc.AsApproved(text); approved != text {
		if reread, err := markdown.Parse("", approved); err == nil {
			doc = reread
		}
	}
	lines := strings.Split(spell(doc), "\n")
	for i, line := range lines {
		lines[i] = unticked(withPlainSpaces(line))
	}
	return lines
}

// withPlainSpaces undoes the no-break spaces that pasting leaves in prose. In code they are a change.
func withPlainSpaces(block string) string {
	const noBreak = "\u00a0"
	isCode := strings.HasPrefix(block, ":")
	if isCode || !strings.Contains(block, noBreak) {
		return block
	}
	margin := len(block) - len(strings.TrimLeft(block, "\t "))
	var words []string
	for word, rest := markdown.CutWord(block); word != ""; word, rest = markdown.CutWord(rest) {
		if strings.Contains(word, "`") {
			words = append(words, word)
		} else {
			words = append(words, strings.Fields(word)...)
		}
	}
	return block[:margin] + strings.Join(words, " ")
}

func unticked(block string) string {
	marker, rest, _ := strings.Cut(block, " ")
	kind := strings.TrimLeft(marker, "\t")
	isItem := kind == "-" || kind == "1."
	if isItem && (strings.HasPrefix(rest, "[x] ") || strings.HasPrefix(rest, "[X] ")) {
		return marker + " [ ]" + rest[len("[x]"):]
	}
	return block
}
