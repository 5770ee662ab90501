package plan

import (
	"strings"

	"pocketto/core/markdown"
)

// script splits a shell fence into commands, so that each one's failure counts.
func script(fence []markdown.Line) []string {
	opener := markdown.Unlisted(fence[0].Text)
	switch language, _, _ := strings.Cut(strings.TrimSpace(strings.TrimLeft(opener, "`~")), " "); strings.ToLower(language) {
	case "", "sh", "bash", "zsh", "shell", "console":
	default:
		return nil
	}
	indent := strings.Repeat(" ", strings.Index(fence[0].Text, opener))
	var body strings.Builder
	for _, line := range fence[1 : len(fence)-1] {
		body.WriteString(strings.TrimPrefix(line.Text, indent) + "\n")
	}
	text := body.String()
	prompted := strings.Contains("\n"+text, "\n$ ")
	var commands []string
	setup := ""
	for line := range strings.Lines(joinContinued.Replace(text)) {
		line, hasPrompt := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		word, _, _ := strings.Cut(line, " ")
		switch {
		case line == "" || line[0] == '#' || prompted && !hasPrompt:
		case spansLines(word, line):
			return []string{"set -e\n" + strings.TrimSpace(text)}
		case word == "cd" || word == "export" || word == "source" || word == "." || word == "set" || word == line && strings.Contains(word, "="):
			line, _, _ = strings.Cut(line, " #")
			if strings.Contains(line, "&&") {
				commands = append(commands, setup+line)
				line, _, _ = strings.Cut(line, "&&")
			}
			if len(setup) < 4096 {
				setup += strings.TrimSpace(line) + " && "
			}
		default:
			commands = append(commands, setup+line)
		}
	}
	return commands
}

var joinContinued = strings.NewReplacer("\\\n", " ", "&&\n", "&& ", "|\n", "| ")

// spansLines reports shell syntax that cannot be run line by line.
func spansLines(word, line string) bool {
	switch word {
	case "if", "for", "while", "until", "case", "(", "{":
		return true
	}
	return strings.Contains(line, "<<") || strings.Contains(line, "=$(") || strings.HasSuffix(line, "{") || strings.HasSuffix(line, "&") || openQuote(line)
}

func openQuote(text string) bool {
	return strings.Count(text, `"`)%2 == 1 || strings.Count(text, "'")%2 == 1
}
