package shell

// A script may hold another: after `bash -c` or `eval`, or on a shell's input. It is rewritten where
// it is written. What the outer shell expands is hidden behind a placeholder meanwhile.

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const placeholder = "__pocketto_word_"

// innerScript is the place where a script within a script is written.
type innerScript struct {
	start, end int
	parts      []syntax.WordPart
	form       innerForm
}

type innerForm int

const (
	inWords innerForm = iota
	inExpandingDocument
	inLiteralDocument
)

func interprets(program string) bool { return among(program, "eval "+posixShells) }

// inner finds the script that a statement gives to a shell or to `eval`, or nil.
func (s *script) inner(statement *syntax.Stmt) *innerScript {
	if calls := s.calls(statement); len(calls) > 0 {
		return s.innerOf(statement, calls[0].Wrappers)
	}
	return nil
}

// innerOf finds the script of the first shell among the programs that start a statement's command.
func (s *script) innerOf(statement *syntax.Stmt, starters []string) *innerScript {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall {
		return nil
	}
	at := slices.IndexFunc(call.Args, func(word *syntax.Word) bool {
		name := ProgramName(word.Lit())
		return interprets(name) && slices.Contains(starters, name)
	})
	if at < 0 {
		return nil
	}
	args := call.Args[at+1:]
	if call.Args[at].Lit() == "eval" {
		return wordsOf(statement, args)
	}
	textFollows := false
	for i, word := range args {
		if textFollows && !IsFlag(word.Lit()) {
			return wordsOf(statement, args[i:i+1])
		}
		textFollows = textFollows || runsText(word.Lit())
	}
	if given := s.input(statement); given != nil {
		return given
	}
	return s.printedBy(s.feeders[statement])
}

// wordsOf joins words as `eval` and `echo` do. It is nil if a redirection stands between them.
func wordsOf(statement *syntax.Stmt, words []*syntax.Word) *innerScript {
	if len(words) == 0 {
		return nil
	}
	inner := &innerScript{start: startOf(words[0]), end: endOf(words[len(words)-1])}
	for i, word := range words {
		if i > 0 {
			inner.parts = append(inner.parts, &syntax.Lit{Value: " "})
		}
		inner.parts = append(inner.parts, word.Parts...)
	}
	isBetween := func(r *syntax.Redirect) bool { return inner.start < startOf(r) && startOf(r) < inner.end }
	if slices.ContainsFunc(statement.Redirs, isBetween) {
		return nil
	}
	return inner
}

// input is a statement's here-document or here-string.
func (s *script) input(statement *syntax.Stmt) *innerScript {
	for _, redirect := range slices.Backward(statement.Redirs) {
		switch {
		case redirect.Op == syntax.WordHdoc:
			return wordsOf(statement, []*syntax.Word{redirect.Word})
		case redirect.Hdoc != nil:
			return s.document(redirect)
		}
	}
	return nil
}

func (s *script) document(redirect *syntax.Redirect) *innerScript {
	start := strings.LastIndexByte(s.text[:startOf(redirect.Hdoc)], '\n') + 1
	inner := &innerScript{start: start, end: start, parts: redirect.Hdoc.Parts, form: inExpandingDocument}
	if isLiteralDocument(redirect) {
		inner.form = inLiteralDocument
	}
	delimiter := (&lister{}).text(&Command{}, redirect.Word)
	for line := range strings.Lines(s.text[start:]) {
		bare := strings.TrimRight(line, "\r\n")
		if redirect.Op == syntax.DashHdoc {
			bare = strings.TrimLeft(bare, "\t")
		}
		if bare == delimiter {
			break
		}
		inner.end += len(line)
	}
	return inner
}

// printedBy is the text that a plain `echo` or `cat` prints, or nil.
func (s *script) printedBy(statement *syntax.Stmt) *innerScript {
	if statement == nil {
		return nil
	}
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 {
		return nil
	}
	switch program, args := call.Args[0].Lit(), call.Args[1:]; {
	case program == "cat" && len(args) == 0:
		return s.input(statement)
	case program == "echo" && len(args) > 0 && !IsFlag(args[0].Lit()):
		// Some shells' echo reads "\n" as a line's end.
		if !strings.Contains(s.source(statement), `\n`) {
			return wordsOf(statement, args)
		}
	}
	return nil
}

func feedersIn(statements []*syntax.Stmt) map[*syntax.Stmt]*syntax.Stmt {
	feeders := map[*syntax.Stmt]*syntax.Stmt{}
	each(statements, func(node *syntax.BinaryCmd) {
		if !isPipe(node) {
			return
		}
		feeders[node.Y] = node.X
		if earlier, isChain := node.X.Cmd.(*syntax.BinaryCmd); isChain {
			feeders[node.Y] = earlier.Y
		}
	})
	return feeders
}

var escapeInDocument = strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`")

// rewriteInner rewrites a script in its place. What the outer shell expands stays outside the quotes.
func (s *script) rewriteInner(inner *innerScript, rewrite func(string) string) {
	text, expansions := s.innerText(inner)
	rewritten := rewrite(text)
	if rewritten == text {
		return
	}
	switch inner.form {
	case inWords:
		rewritten = Quote(rewritten)
	case inExpandingDocument:
		rewritten = escapeInDocument.Replace(strings.TrimSuffix(rewritten, "\n")) + "\n"
	case inLiteralDocument:
		rewritten = strings.TrimSuffix(rewritten, "\n") + "\n"
	}
	s.replace(inner.start, inner.end, strings.NewReplacer(expansions...).Replace(rewritten))
}

// editedWithin is a node's text with the edits inside it, and without those that wrap it.
func (s *script) editedWithin(node syntax.Node) string {
	start, end := startOf(node), endOf(node)
	return s.text[start:start+1] + s.editedBetween(start+1, end-1) + s.text[end-1:end]
}

// innerText is the script as its shell gets it. expansions pairs each placeholder with what it stands for.
func (s *script) innerText(inner *innerScript) (text string, expansions []string) {
	if inner.form == inLiteralDocument {
		return s.text[inner.start:inner.end], nil
	}
	var out strings.Builder
	var add func(parts []syntax.WordPart, escapable string)
	add = func(parts []syntax.WordPart, escapable string) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				out.WriteString(unescaped(part.Value, escapable))
			case *syntax.SglQuoted:
				out.WriteString(singleQuoted(part))
			case *syntax.DblQuoted:
				add(part.Parts, inQuotes)
			default:
				name := placeholder + strconv.Itoa(len(s.text)) + "_" + strconv.Itoa(startOf(part)) + "_"
				written := s.editedWithin(part)
				if inner.form == inWords {
					written = `'"` + written + `"'`
				}
				expansions = append(expansions, name, written)
				out.WriteString(name)
			}
		}
	}
	if inner.form == inWords {
		add(inner.parts, unquoted)
	} else {
		add(inner.parts, inDocument)
	}
	return out.String(), expansions
}
