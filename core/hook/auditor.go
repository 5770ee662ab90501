package hook

import (
	"strings"

	"pocketto/core/guard"
)

// The auditor has a shell only so that it can see its packet and the diff.
const auditorsLimits = "An auditor changes and runs nothing. It may give one plain command at a time, with no pipe or redirection: " +
	"Pocketto's `packet`, or one of git's that reads, such as `git [-C <dir>] diff`. Read files with your other tools."

func onlyReads(command string) bool {
	words, plain := split(command)
	switch {
	case !plain || len(words) < 2:
		return false
	case words[0] == "node" && strings.HasSuffix(words[1], "/pi-extension/cli.js"):
		return len(words) > 2 && words[2] == "packet"
	case words[0] != "git":
		return words[0] == "pocketto" && words[1] == "packet"
	case words[1] == "-C" && len(words) > 3:
		words = words[2:]
	}
	return guard.GitOnlyReads(words[1:])
}

// split takes a command's words. It is not plain if the shell would do more than remove quotes.
func split(command string) (words []string, plain bool) {
	var word []rune
	var quote rune
	for _, r := range strings.TrimSpace(command) + " " {
		switch {
		case r == quote:
			quote = 0
		case quote != '\'' && strings.ContainsRune("$`\\", r), quote == 0 && strings.ContainsRune(";&|<>()\n", r):
			return nil, false
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote != 0 || r != ' ':
			word = append(word, r)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	return words, quote == 0
}
