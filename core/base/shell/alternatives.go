package shell

// What tells a real alternative after `||`, or a needed step before `&&`, from one that only looks like it.

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

func (s *script) anyCall(statement *syntax.Stmt, matches func(*Command) bool) bool {
	return holds(statement, func(inner *syntax.Stmt) bool { return slices.ContainsFunc(s.calls(inner), matches) })
}

func (s *script) works(statement *syntax.Stmt) bool {
	return s.anyCall(statement, func(c *Command) bool { return c.role() == work && !c.fails() })
}

// onlyInline reports statements whose only work is code on the command line, which mostly prints a message.
func (s *script) onlyInline(statements ...*syntax.Stmt) bool {
	isProgram := func(c *Command) bool { return c.role() == work && !c.runsInlineCode() }
	return !slices.ContainsFunc(statements, func(statement *syntax.Stmt) bool { return s.anyCall(statement, isProgram) })
}

func (c *Command) runsInlineCode() bool {
	isInterpreter := among(c.Program(), "node bun deno python python3 ruby perl php")
	return isInterpreter && len(c.Args()) > 0 && among(c.Args()[0], "-e -E -p -c --eval --print eval")
}

func (w *watcher) looksForProgram(statement *syntax.Stmt) bool {
	return among(w.program(statement), "command which type hash")
}
