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
	return store.Version{Hash: store.Hash(source.Raw), Meaning: meaning(source.Text)}
}

// Is reports whether a text, which may be missing, says what a version did. It parses only when the bytes differ.
func Is(source *store.Source, version store.Version) bool {
	if source == nil {
		return version.Hash == ""
	}
	return source.HasHash(version.Hash) || version.Meaning != "" && meaning(source.Text) == version.Meaning
}

// OfPacket names what a task asks for.
func OfPacket(task *plan.Task) string { return meaning(task.Heading() + "\n\n" + task.Body()) }

func meaning(text string) string {
	const hashLength = 32
	return store.Hash(strings.Join(blocks(text, (*markdown.Document).Meaning), "\n"))[:hashLength]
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
		lines[i] = unticked(line)
	}
	return lines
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
