package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Split cuts a script into its lines' commands, so that each has a result of its own. A script in
// which one line may affect the next, through a folder, a variable or a job, stays whole.
func Split(text string) []string {
	s, err := readScript(text)
	if err != nil || slices.ContainsFunc(s.statements, s.affectsOthers) {
		return []string{strings.TrimSpace(text)}
	}
	var commands []string
	start := 0
	for i, statement := range s.statements {
		if i == 0 || statement.Pos().Line() > s.statements[i-1].End().Line() {
			start, commands = startOf(statement), append(commands, "")
		}
		_, end := extent(statement)
		commands[len(commands)-1] = text[start:end]
	}
	return commands
}

func (s *script) affectsOthers(statement *syntax.Stmt) bool {
	return holds(statement, func(inner *syntax.Stmt) bool {
		switch inner.Cmd.(type) {
		case *syntax.BinaryCmd:
			return inner.Background
		case *syntax.CallExpr:
			program := s.program(inner)
			changesShell := among(program, "cd pushd popd source . set shopt unset trap umask ulimit alias read exit")
			return program == "" || changesShell || inner.Background || hasDocument(inner) || readsStatus(inner)
		}
		return true
	})
}
