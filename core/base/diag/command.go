package diag

import "strings"

// Shell words the commands that we suggest.
type Shell struct {
	Program []string // the words that start the running program
	Windows bool
}

// Command is a command line of ours, ready to paste.
func (s Shell) Command(args ...string) string {
	return s.Words(append(append([]string(nil), s.Program...), args...)...)
}

// Words joins words, quoting those that the shell would alter.
func (s Shell) Words(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsFunc(word, special) {
			quoted[i] = s.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// Quote makes one word of any text.
func (s Shell) Quote(word string) string {
	// Double quotes are the only ones that cmd.exe knows, but they let these through.
	if s.Windows && !strings.ContainsAny(word, "\"$`%!\\") {
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func special(r rune) bool {
	isDigit := r >= '0' && r <= '9'
	isLetter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
	return !isDigit && !isLetter && !strings.ContainsRune("-_./:=+", r)
}
