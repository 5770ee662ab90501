package shell

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These keep a rewritten test command within what a system passes to a program, and its walk within a host's stack.
const (
	maxTestBytes    = 16 << 10
	maxTestCommands = 250
)

var errTooLong = errors.New("it is past the limit of 16 KiB or 250 commands; put it in a script file")

// script is shell text that is being rewritten. Edits are made to the text and not to the
// syntax, so that all else reaches the shell exactly as it was written.
type script struct {
	text       string
	statements []*syntax.Stmt
	commands   []*Command
	startingAt map[int][]*Command // by the offset of their statement
	edits      []edit
}

type edit struct {
	start, end int
	text       string
}

func readScript(text string) (*script, error) {
	if len(text) > maxTestBytes {
		return nil, errTooLong
	}
	s := &script{text: text, startingAt: map[int][]*Command{}}
	var err error
	if s.statements, err = parseUpToFault(text); err != nil {
		return nil, err
	}
	if s.commands, err = Commands(text); err != nil {
		return nil, err
	}
	for _, command := range s.commands {
		s.startingAt[command.Start] = append(s.startingAt[command.Start], command)
	}
	if len(s.startingAt) > maxTestCommands {
		return nil, errTooLong
	}
	return s, nil
}

func startOf(node syntax.Node) int { return int(node.Pos().Offset()) }
func endOf(node syntax.Node) int   { return int(node.End().Offset()) }

// extent is a statement's bytes without its "!", its terminator and the body of a here-document.
func extent(statement *syntax.Stmt) (start, end int) {
	start = endOf(statement)
	switch node := statement.Cmd.(type) {
	case nil:
	case *syntax.BinaryCmd:
		start = startOf(node)
		_, end = extent(node.Y)
	default:
		start, end = startOf(node), endOf(node)
	}
	for _, redirect := range statement.Redirs {
		start, end = min(start, startOf(redirect)), max(end, endOf(redirect.Word))
	}
	return start, end
}

func (s *script) source(statement *syntax.Stmt) string {
	start, end := extent(statement)
	return s.text[start:end]
}

// calls is the command of a simple statement, or those of the script that it runs.
func (s *script) calls(statement *syntax.Stmt) []*Command {
	switch statement.Cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause:
		return s.startingAt[startOf(statement)]
	}
	return nil
}

// program is the name of a simple statement's program, or empty.
func (s *script) program(statement *syntax.Stmt) string {
	if calls := s.calls(statement); len(calls) > 0 && s.innerWord(statement) == nil {
		return calls[0].Program()
	}
	return ""
}

// each visits every node of the statements, outermost first.
func each[Node syntax.Node](statements []*syntax.Stmt, visit func(Node)) {
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			if wanted, is := node.(Node); is {
				visit(wanted)
			}
			return true
		})
	}
}

// holds reports whether any node of a statement matches.
func holds[Node syntax.Node](statement *syntax.Stmt, matches func(Node) bool) (found bool) {
	each([]*syntax.Stmt{statement}, func(node Node) { found = found || matches(node) })
	return found
}

func (s *script) replace(start, end int, text string) {
	s.edits = append(s.edits, edit{start, end, text})
}
func (s *script) insert(at int, text string) { s.replace(at, at, text) }

// edited is the text with its edits. One inside text that another has replaced is dropped.
func (s *script) edited() string {
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, e := range s.edits {
		if e.start >= done {
			out.WriteString(s.text[done:e.start] + e.text)
			done = e.end
		}
	}
	return out.String() + s.text[done:]
}

// innerWord is the script that a statement gives to `bash -c` or `eval`, or nil.
func (s *script) innerWord(statement *syntax.Stmt) *syntax.Word {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	calls := s.calls(statement)
	if !isCall || len(calls) == 0 {
		return nil
	}
	wrappers := calls[0].Wrappers
	if slices.Contains(wrappers, "eval") && len(call.Args) == 2 && call.Args[0].Lit() == "eval" {
		return call.Args[1]
	}
	inShell, textFollows := false, false
	for _, word := range call.Args {
		switch literal := word.Lit(); {
		case textFollows && !IsFlag(literal):
			return word
		case inShell:
			textFollows = textFollows || runsText(literal)
		default:
			name := ProgramName(literal)
			inShell = strings.HasSuffix(name, "sh") && name != "pwsh" && slices.Contains(wrappers, name)
		}
	}
	return nil
}

// rewriteInner rewrites the script in a word. What the outer shell expands stays outside the quotes.
func (s *script) rewriteInner(word *syntax.Word, rewrite func(string) string) {
	var inner strings.Builder
	var expansions []string
	var add func(parts []syntax.WordPart, escapable string)
	add = func(parts []syntax.WordPart, escapable string) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				inner.WriteString(unescaped(part.Value, escapable))
			case *syntax.SglQuoted:
				inner.WriteString(singleQuoted(part))
			case *syntax.DblQuoted:
				add(part.Parts, inQuotes)
			default:
				name := "__pocketto_" + strconv.Itoa(len(s.text)) + "_" + strconv.Itoa(startOf(part)) + "_"
				expansions = append(expansions, name, `'"`+s.text[startOf(part):endOf(part)]+`"'`)
				inner.WriteString(name)
			}
		}
	}
	add(word.Parts, unquoted)
	if rewritten := rewrite(inner.String()); rewritten != inner.String() {
		s.replace(startOf(word), endOf(word), strings.NewReplacer(expansions...).Replace(Quote(rewritten)))
	}
}

// Quote makes text one word of a POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
