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
			needsNeighbours := inner.Background || hasDocument(inner) || readsStatus(inner)
			return program == "" || changesShell || needsNeighbours
		}
		return true
	})
}

// WithoutCommented takes out of a script the statements that a comment marks: one on the
// statement's own line, or one above it with no blank line between.
func WithoutCommented(text string, marks func(comment string) bool) (kept string, marked []string) {
	s, err := readScript(text)
	if err != nil {
		return text, nil
	}
	// Between two statements there are only comments, terminators and white space.
	commentIn := func(line string) bool {
		_, comment, found := strings.Cut(line, "#")
		return found && marks(comment)
	}
	from, inMarkedBlock := 0, false
	for i, statement := range s.statements {
		above := strings.Split(text[from:max(from, startOf(statement))], "\n")
		for _, line := range above[min(i, 1, len(above)-1) : len(above)-1] {
			inMarkedBlock = commentIn(line) || inMarkedBlock && strings.HasPrefix(strings.TrimSpace(line), "#")
		}
		from = endOf(statement)
		beside, _, _ := strings.Cut(text[from:], "\n")
		if inMarkedBlock || strings.HasPrefix(strings.TrimSpace(beside), "#") && commentIn(beside) {
			marked = append(marked, s.source(statement))
			s.replace(startOf(statement), from, "")
		}
	}
	return s.edited(), marked
}
