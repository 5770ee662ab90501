// Package guide parses and edits what Pocketto keeps in an agent's memory file:
// the project guide and the Education profile. An edit leaves every other byte
// as it was.
package guide

import (
	"strings"

	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
)

// The memory files of Pi and of Claude Code.
const (
	Agents = "AGENTS.md"
	Claude = "CLAUDE.md"
)

// Memory is a memory file by lines. A missing one has none.
type Memory struct {
	*markdown.Document
	Raw string
}

// ParseMemory takes a memory file's bytes, refusing text that is not UTF-8 with code.
func ParseMemory(file, raw, code string) (*Memory, error) {
	source, err := store.Decode(file, raw, code)
	if err != nil {
		return nil, err
	}
	document, err := markdown.Parse(file, source.Text)
	return &Memory{document, raw}, err
}

// start is where a line begins in Raw.
func (m *Memory) start(line int) int {
	at := len(m.Raw) - len(strings.TrimLeft(m.Raw, "\uFEFF"))
	for _, before := range m.Lines[:line] {
		at += len(before.Text)
		if strings.HasPrefix(m.Raw[at:], "\r\n") {
			at++
		}
		at = min(at+1, len(m.Raw))
	}
	return at
}

// withLineEnds gives text the line ends of the file's first line.
func (m *Memory) withLineEnds(text string) string {
	at := strings.IndexAny(m.Raw, "\r\n")
	switch {
	case at < 0 || m.Raw[at] == '\n':
		return text
	case strings.HasPrefix(m.Raw[at:], "\r\n"):
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return strings.ReplaceAll(text, "\n", "\r")
}

// Replace is the file with text in place of the lines from first to last.
func (m *Memory) Replace(first, last int, text string) string {
	return m.Raw[:m.start(first)] + m.withLineEnds(text) + m.Raw[m.start(last)+len(m.Lines[last].Text):]
}

// without is the file less one line, which is not its first.
func (m *Memory) without(line int) string {
	endOf := func(line int) int { return m.start(line) + len(m.Lines[line].Text) }
	return m.Raw[:endOf(line-1)] + m.Raw[endOf(line):]
}

// Append is the file with a block at its end, after a blank line.
func (m *Memory) Append(block string) string {
	gap := "\n\n"
	if strings.TrimSpace(m.Text) == "" {
		return m.Raw[:m.start(0)] + m.withLineEnds(block+"\n")
	}
	for text := m.Text; gap != "" && strings.HasSuffix(text, "\n"); text = text[:len(text)-1] {
		gap = gap[1:]
	}
	return m.Raw + m.withLineEnds(gap+block+"\n")
}
