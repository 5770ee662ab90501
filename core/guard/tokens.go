package guard

import "strings"

// simple is one simple command of a script. Quotes are gone from its words, and
// variables are still unexpanded.
type simple struct {
	words   []string
	outputs []string // the files that it redirects into
	input   string   // its here-document or here-string
	nesting int      // 1 for a "(" and -1 for a ")", which have no words
}

// maxNesting bounds substitutions and scripts inside scripts.
const maxNesting = 16

// tokenizer splits a script into simple commands in one pass. It knows quoting,
// redirection and substitution, and nothing of control flow.
type tokenizer struct {
	text     string
	at       int
	escape   byte
	depth    int
	commands []*simple
	awaited  []hereDocument // their bodies start on the next line
}

type hereDocument struct {
	command   *simple
	delimiter string
}

func tokenize(script string, powershell bool) []*simple {
	t := &tokenizer{text: script, escape: '\\'}
	if powershell {
		t.escape = '`'
	}
	t.list(0)
	return t.commands
}

func (t *tokenizer) take(prefix string) bool {
	found := strings.HasPrefix(t.text[t.at:], prefix)
	if found {
		t.at += len(prefix)
	}
	return found
}

// until takes the text before the next end, and passes that too.
func (t *tokenizer) until(end string) string {
	text, _, _ := strings.Cut(t.text[t.at:], end)
	t.at = min(t.at+len(text)+len(end), len(t.text))
	return text
}

// list reads commands up to the byte that closes a substitution, or to the end.
func (t *tokenizer) list(closer byte) {
	command, open := &simple{}, 0
	finish := func(nesting int) {
		if command.words != nil || command.outputs != nil {
			t.commands, command = append(t.commands, command), &simple{}
		}
		if open += nesting; nesting != 0 {
			t.commands = append(t.commands, &simple{nesting: nesting})
		}
	}
	defer finish(0)
	for t.at < len(t.text) {
		switch c := t.text[t.at]; {
		case c == closer && closer != 0 && (closer == '`' || open <= 0):
			t.at++
			return
		case t.take(" ") || t.take("\t") || t.take("\r") || t.take(string(t.escape)+"\n"):
		case t.take("\n"):
			finish(0)
			t.bodies()
		case t.take("#"):
			t.until("\n")
			finish(0)
			t.bodies()
		case t.take("("):
			finish(1)
		case t.take(")"):
			finish(-1)
		case t.redirection(command, closer):
		case t.take(";") || t.take("|") || t.take("&"):
			finish(0)
		default:
			command.words = append(command.words, t.word(closer))
		}
	}
}

func (t *tokenizer) redirection(command *simple, closer byte) bool {
	start := t.at
	t.at = len(t.text) - len(strings.TrimLeft(t.text[t.at:], "0123456789"))
	operand := func() string {
		t.at = len(t.text) - len(strings.TrimLeft(t.text[t.at:], " \t"))
		return t.word(closer)
	}
	switch {
	case t.take("<<<"):
		command.input = operand()
	case t.take("<<-") || t.take("<<"):
		t.awaited = append(t.awaited, hereDocument{command, operand()})
	case t.take("&>>") || t.take("&>") || t.take(">>") || t.take(">|") || t.take(">&") || t.take("<>") || t.take(">"):
		if target := operand(); strings.Trim(target, "0123456789-") != "" {
			command.outputs = append(command.outputs, target)
		}
	case t.take("<&") || t.take("<"):
		operand()
	default:
		t.at = start
		return false
	}
	return true
}

func (t *tokenizer) bodies() {
	for _, document := range t.awaited {
		start, end := t.at, t.at
		for t.at < len(t.text) && strings.TrimSpace(t.until("\n")) != document.delimiter {
			end = t.at
		}
		document.command.input = t.text[start:end]
	}
	t.awaited = nil
}

// unknown stands in a word for the output of a substitution.
const unknown = "$(…)"

func (t *tokenizer) word(closer byte) string {
	var word []byte
	for quoted := false; t.at < len(t.text); {
		c := t.text[t.at]
		if !quoted && (c == closer && closer != 0 || strings.IndexByte(" \t\r\n;|&()<>", c) >= 0) {
			break
		}
		switch t.at++; {
		case c == t.escape && t.at < len(t.text) && (!quoted || strings.IndexByte("$`\"\\\n", t.text[t.at]) >= 0):
			if !t.take("\n") {
				word = append(word, t.text[t.at])
				t.at++
			}
		case c == '"':
			quoted = !quoted
		case c == '\'' && !quoted:
			word = append(word, t.until("'")...)
		case c == '$' && t.take("("):
			word = append(word, t.substitution(')')...)
		case c == '`':
			word = append(word, t.substitution('`')...)
		default:
			word = append(word, c)
		}
	}
	return string(word)
}

func (t *tokenizer) substitution(closer byte) string {
	if t.depth < maxNesting {
		t.depth++
		t.commands = append(t.commands, &simple{nesting: 1})
		t.list(closer)
		t.commands = append(t.commands, &simple{nesting: -1})
		t.depth--
	}
	return unknown
}
