package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

func mentions(statement *syntax.Stmt, names ...string) bool {
	return holds(statement, func(p *syntax.ParamExp) bool {
		return p.Param != nil && slices.Contains(names, p.Param.Value)
	})
}

func readsStatus(statement *syntax.Stmt) bool { return mentions(statement, "?", "PIPESTATUS") }

// statusNames lists the variables that hold an exit status, as `code=$?` makes one.
func (s *script) statusNames() []string {
	names := []string{"?", "PIPESTATUS"}
	each(s.statements, func(statement *syntax.Stmt) {
		if calls := s.calls(statement); len(calls) > 0 && readsStatus(statement) {
			names = append(names, calls[0].Assigns...)
		}
	})
	return names
}

// asksAboutStatus reports a test of an exit status, such as `[ $? -eq 2 ]`.
func (w *watcher) asksAboutStatus(statement *syntax.Stmt) bool {
	_, isCase := statement.Cmd.(*syntax.CaseClause)
	return (isCase || w.ownRole(statement) == probe) && mentions(statement, w.statuses...)
}

// judgesStatus reports whether the script passes or fails by its own test of a status, as
// `tool --bad; test $? -eq 2` does. One that only prints something about the status does not.
func (w *watcher) judgesStatus() bool {
	for i, statement := range w.statements {
		if !holds(statement, w.asksAboutStatus) {
			continue
		}
		chain, isChain := statement.Cmd.(*syntax.BinaryCmd)
		isLast := i == len(w.statements)-1
		decides := isChain && (chain.Op == syntax.AndStmt && isLast || w.ownRole(chain.Y) == probe)
		if decides || w.ownRole(statement) == probe || holds(statement, w.fails) {
			return true
		}
	}
	return false
}
