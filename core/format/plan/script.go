package plan

import (
	"strings"

	"pocketto/core/base/markdown"
	"pocketto/core/base/shell"
)

// script is the commands of a shell fence, apart from those that a comment marks as opt-in.
func script(fence []markdown.Line) (always, optIn []string) {
	opener := markdown.Unlisted(fence[0].Text)
	language, _, _ := strings.Cut(strings.TrimSpace(strings.TrimLeft(opener, "`~")), " ")
	switch strings.ToLower(language) {
	case "", "sh", "bash", "zsh", "shell", "console":
	default:
		return nil, nil
	}
	indent := strings.Repeat(" ", strings.Index(fence[0].Text, opener))
	var lines []string
	for _, line := range fence[1 : len(fence)-1] {
		lines = append(lines, strings.TrimPrefix(line.Text, indent))
	}
	text, optIn := shell.WithoutCommented(strings.Join(withoutPrompts(lines), "\n"), marksOptIn)
	return shell.Split(text), optIn
}

// withoutPrompts keeps, of a transcript, what was typed after "$ ". Any other text is kept whole.
func withoutPrompts(lines []string) []string {
	var typed []string
	continued := false
	for _, line := range lines {
		if command, prompted := strings.CutPrefix(strings.TrimSpace(line), "$ "); prompted || continued {
			typed = append(typed, command)
			continued = strings.HasSuffix(command, `\`) || strings.HasSuffix(command, "&&") || strings.HasSuffix(command, "|")
		}
	}
	if typed == nil {
		return lines
	}
	return typed
}
