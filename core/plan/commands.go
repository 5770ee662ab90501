package plan

import (
	"slices"
	"strings"

	"pocketto/core/markdown"
)

// Commands lists the packet's distinct test commands, in order. A command is
// code that follows a label such as "Run test — verify FAIL:" or "Verify:".
// Code anywhere else is never taken, for it may commit, deploy or delete.
func (t *Task) Commands() []string {
	var commands []string
	seen := map[string]bool{}
	add := func(found []string) {
		for _, command := range found {
			if command = withoutCommitting(command); command != "" && !seen[command] {
				seen[command] = true
				commands = append(commands, command)
			}
		}
	}
	// expected: a label announced commands. testing: the numbered step is about tests.
	expected, testing := false, false
	lines := t.lines()
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if line.Kind == markdown.Fenced {
			end := i + 1
			for end < len(lines) && lines[end].Kind == markdown.Fenced && lines[end].Opener == line.Opener {
				end++
			}
			if expected && !line.Open {
				add(script(lines[i:end]))
			}
			i, expected = end-1, false
			continue
		}
		item := markdown.Unlisted(line.Text)
		switch text := strings.TrimLeft(item, "*"); {
		case text == "" || line.Kind == markdown.Comment:
		case expected && text[0] == '`' && !isStep(line):
			found := spans(item, false)
			add(found)
			expected = found != nil
		case line.Kind != markdown.Heading && !mayBeLabel(text) && !isStep(line):
			expected = false
		default:
			label := labelOf(strings.ReplaceAll(text, "**", ""))
			if isStep(line) || line.Kind == markdown.Heading {
				testing = aboutTests(label)
			}
			var found []string
			found, expected = announced(label, item, testing)
			add(found)
		}
		if line.Kind == markdown.Comment || !isStep(line) {
			continue
		}
		if rest, found := laterLabel(item); found {
			var commands []string
			commands, expected = announced("verify", rest, testing)
			add(commands)
		}
	}
	return commands
}

var joints = []string{".", ";", ",", " then", " and", " finally", " lastly", " next", " now", " also"}

// laterLabel is the line from a "Verify:" that starts a later sentence or clause, as in "Commit. Verify: `make`".
func laterLabel(line string) (rest string, found bool) {
	for at := 0; strings.IndexByte(line[at:], ':') >= 0; {
		at += strings.IndexByte(line[at:], ':') + 1
		head := strings.TrimRight(line[:at-1], "*")
		start := len(head) - len("verify")
		if start <= 0 || !strings.EqualFold(head[start:], "verify") || strings.Count(head, "`")%2 == 1 {
			continue
		}
		before := strings.ToLower(strings.TrimRight(head[:start], "* "))
		joined := slices.ContainsFunc(joints, func(joint string) bool { return strings.HasSuffix(" "+before, joint) })
		return line[start:], joined && !strings.Contains(before, "manual")
	}
	return "", false
}

// withoutCommitting cuts a command where it goes on from testing to committing or publishing.
func withoutCommitting(command string) string {
	at := 0
	for part := range strings.SplitSeq(command, "&&") {
		kept, words := strings.TrimSuffix(command[:at], "&&"), strings.Fields(part)
		if len(words) > 1 && words[0] == "git" && slices.Contains([]string{"add", "commit", "push", "tag"}, words[1]) && !openQuote(kept) {
			return strings.TrimSpace(kept)
		}
		at += len(part) + len("&&")
	}
	return command
}

func isStep(line markdown.Line) bool {
	first := markdown.Initial(line.Text)
	return first >= '0' && first <= '9' && markdown.Unlisted(line.Text) != strings.TrimSpace(line.Text)
}

// mayBeLabel spares prose the closer look.
func mayBeLabel(text string) bool {
	if text[0] == '#' || text[0] == ' ' {
		return true
	}
	for _, word := range [...]string{"run", "re-run", "rerun", "verif", "exact", "test ", "command", "step "} {
		if text[0]|0x20 == word[0] && hasPrefixFold(text, word) {
			return true
		}
	}
	return false
}

// labelOf is a line's words before its colon or code, in lower case.
func labelOf(text string) string {
	if end := strings.IndexAny(text, ":`"); end >= 0 {
		text = text[:end]
	}
	_, text = markdown.SplitHeading(text)
	if hasPrefixFold(text, "step ") {
		text = strings.TrimLeft(text[len("step "):], digits+".)—–- ")
	}
	return strings.ToLower(markdown.Squeeze(text))
}

func aboutTests(label string) bool {
	for _, word := range strings.FieldsFunc(label, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "test", "tests", "verify", "verification", "red", "green", "suite", "lint", "linter", "checks", "typecheck":
			return !strings.Contains(label, "manual")
		}
	}
	return false
}

// announced returns the commands on a label's own line, and whether more may follow below.
func announced(label, text string, testing bool) (commands []string, expected bool) {
	verb, _, _ := strings.Cut(label, " ")
	runs := (verb == "run" || verb == "re-run" || verb == "rerun") && (aboutTests(label) || label == verb && testing) ||
		label == "exact command" || label == "test command" || label == "command" && testing
	if !runs && (verb != "verify" && verb != "verification" || !aboutTests(label)) {
		return nil, false
	}
	before, _, _, hasCode := markdown.CutCode(text)
	_, between, hasColon := strings.Cut(before, ":")
	if strings.Trim(between, "* \t") != "" {
		return nil, false
	}
	if !hasCode {
		return nil, true
	}
	// "Verify `config.json` has a port" names a thing, not a command.
	if !runs && !hasColon {
		return nil, false
	}
	return spans(text[len(before):], runs), false
}

// spans takes the code that a text starts with, and any joined to it. Unless
// the label says to run it, code that is the subject of a sentence is left.
func spans(text string, certain bool) []string {
	var commands []string
	for {
		before, code, after, found := markdown.CutCode(text)
		switch joint := strings.Trim(before, " ,;&"); {
		case found && (joint == "" || joint == "and" || joint == "then" || joint == "and then"):
			commands, text = append(commands, code), after
			continue
		case certain || isRemark(text):
			return commands
		}
		return nil
	}
}

func isRemark(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	switch first {
	case "", "passes", "succeeds", "exits", "must", "should":
		return true
	}
	return strings.ContainsRune("—–-→(.,;#", []rune(first)[0])
}
