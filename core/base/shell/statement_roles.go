package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// ownRole is the role of a simple statement; a compound one has none of its own, and so is talk.
func (w *watcher) ownRole(statement *syntax.Stmt) role {
	switch statement.Cmd.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		if w.counts(statement) {
			return chore
		}
		return probe
	}
	highest := talk
	for _, call := range w.calls(statement) {
		function, isFunction := w.functions[call.Program()]
		if !isFunction {
			function = call.role()
		}
		highest = max(highest, function)
	}
	return highest
}

// counts reports `((n++))` and the like, whose status is an accident of the value.
func (w *watcher) counts(statement *syntax.Stmt) bool {
	steps := func(u *syntax.UnaryArithm) bool { return u.Op == syntax.Inc || u.Op == syntax.Dec }
	assigns := func(b *syntax.BinaryArithm) bool { return b.Op == syntax.Assgn || b.Op == syntax.AddAssgn }
	return holds(statement, steps) || holds(statement, assigns)
}

// roleOf is the highest role among the statements and all that they hold, but for the
// programs that only supply words, as in `echo "failed on $(hostname)"`.
func (w *watcher) roleOf(statements ...*syntax.Stmt) role {
	highest := talk
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			inner, isStatement := node.(*syntax.Stmt)
			if !isStatement {
				return true
			}
			highest = max(highest, w.ownRole(inner))
			return w.program(inner) == ""
		})
	}
	return highest
}

// fails reports a statement that ends in failure on purpose.
func (w *watcher) fails(statement *syntax.Stmt) bool {
	switch node := statement.Cmd.(type) {
	case *syntax.Block:
		return w.lastFails(node.Stmts)
	case *syntax.Subshell:
		return w.lastFails(node.Stmts)
	case *syntax.BinaryCmd:
		return node.Op == syntax.AndStmt && w.fails(node.Y)
	}
	return w.program(statement) != "" && w.calls(statement)[0].fails()
}

func (w *watcher) lastFails(statements []*syntax.Stmt) bool {
	return len(statements) > 0 && w.fails(statements[len(statements)-1])
}

// isTheTest reports a part of the script that starts a known test runner, or does all of its work.
func (w *watcher) isTheTest(part syntax.Node) bool {
	worksWithin, worksElsewhere := false, false
	for _, command := range w.commands {
		within := startOf(part) <= command.Start && command.Start < endOf(part)
		switch {
		case within && command.runsTests():
			return true
		case command.role() != work || command.fails():
		case within:
			worksWithin = true
		default:
			worksElsewhere = true
		}
	}
	return worksWithin && !worksElsewhere
}

// standsIn reports that other statements are a real alternative to one that failed. A probe is none to a suite.
func (w *watcher) standsIn(failed *syntax.Stmt, others ...*syntax.Stmt) bool {
	alternative := w.roleOf(others...)
	if alternative == work && w.onlyInline(others...) && w.roleOf(failed) == work && !w.onlyInline(failed) {
		alternative = talk
	}
	judgesFailure := w.judges && slices.ContainsFunc(others, readsStatus)
	return judgesFailure || alternative == work || alternative == probe && w.roleOf(failed) < work
}
