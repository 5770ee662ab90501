package shell

import (
	"cmp"
	"errors"
	"slices"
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
	startingAt map[int][]*Command            // by the offset of their statement
	feeders    map[*syntax.Stmt]*syntax.Stmt // the stage before each one of a pipeline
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
	s.feeders = feedersIn(s.statements)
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
	if calls := s.calls(statement); len(calls) > 0 && s.inner(statement) == nil {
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
func (s *script) edited() string { return s.editedBetween(0, len(s.text)) }

func (s *script) editedBetween(start, end int) string {
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := start
	for _, e := range s.edits {
		if e.start >= done && e.end <= end {
			out.WriteString(s.text[done:e.start] + e.text)
			done = e.end
		}
	}
	return out.String() + s.text[done:end]
}

// Quote makes text one word of a POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
