package shell

// A shell gives a script the status of its last command, so `suite | tail`, `suite; echo done`
// and `suite || true` all succeed when the suite fails. `set -e` and pipefail miss some of these
// and break honest scripts. So each command whose failure matters is rewritten to report it:
//
//	suite | tail -5    becomes    { suite || __pocketto_failed 0; } | …
//
// The report goes to a descriptor of its own and the status is passed on, so the script takes the
// same path as it would have. Whether a failure matters depends on the command's role (roles.go)
// and on what the script does about the failure, which is the command's stance.

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// stance is what a script does about a command's failure.
type stance int

const (
	expected    stance = iota // it is a normal outcome: under `!`, or where a loop waits
	handled                   // the status chooses a real alternative: `a || b`
	conditional               // it only skips a branch: `if a; then …; fi`
	excused                   // it is passed over on purpose: `a || true`
	unhandled                 // nothing looks at it: `a; b`
	required                  // it keeps a check from running: `a && suite`
)

// setting is where a command stands.
type setting struct {
	stance     stance
	pipeline   int  // of which it feeds a reader; 0 for none
	background bool // it may be ended when the script is over
	captured   bool // inside $(…)
	examined   bool // its output is checked, so it may be meant to fail
	retried    bool // only its last attempt counts
}

func (in setting) with(s stance) setting {
	in.stance = s
	return in
}

// atMost weakens the stance, and never strengthens it.
func (in setting) atMost(s stance) setting { return in.with(min(in.stance, s)) }

// Exit statuses of a program that a signal ended.
const (
	brokenPipe = " 141"
	terminated = " 143"
)

type watcher struct {
	*script
	watch     *Watch
	statuses  []string        // the variables that hold an exit status
	judges    bool            // the script tests a status itself
	hasWork   bool            // without any, its probes are its tests
	firstKill int             // the offset of the first command that ends a process; -1 for none
	functions map[string]role // by name
	consulted map[string]bool // programs and functions whose failure is an answer
}

// rewrite makes a script report its failures. One that cannot be read is refused.
func (watch *Watch) rewrite(text string, in setting) string {
	s, err := readScript(text)
	if err != nil {
		watch.refuse(err)
		return text
	}
	w := &watcher{script: s, watch: watch, firstKill: -1, functions: map[string]role{}, consulted: map[string]bool{}}
	each(s.statements, func(f *syntax.FuncDecl) { w.functions[ProgramName(f.Name.Value)] = w.roleOf(f.Body) })
	if at := slices.IndexFunc(s.commands, (*Command).kills); at >= 0 {
		w.firstKill = s.commands[at].Start
	}
	w.statuses = s.statusNames()
	w.judges = w.judgesStatus()
	w.hasWork = slices.ContainsFunc(s.commands, func(c *Command) bool { return c.role() == work && !c.fails() })
	w.list(s.statements, in)
	each(s.statements, func(f *syntax.FuncDecl) {
		if !w.consulted[ProgramName(f.Name.Value)] {
			w.statement(f.Body, in.with(unhandled))
		}
	})
	return reporters + s.edited()
}

// list walks statements that run in turn. Only the last one's status is seen from outside.
func (w *watcher) list(statements []*syntax.Stmt, in setting) {
	for i, statement := range statements {
		later := statements[i+1:]
		switch {
		case statement.Background:
			w.job(statement, in)
		case len(later) == 0 || in.stance == expected:
			w.statement(statement, in)
		case w.judges && mentions(later[0], "PIPESTATUS"):
			w.statement(statement, in.with(expected))
		case w.judges && readsStatus(later[0]):
			w.statement(statement, in.with(handled))
		case w.lastFails(later) && in.stance <= handled:
			w.statement(statement, in)
		default:
			w.statement(statement, in.with(unhandled))
		}
	}
}

// job walks a statement that runs in the background. In a script that kills, it is left alone, so
// that $! is still the server's own id. If no check follows it, it is the check, and is waited for.
func (w *watcher) job(statement *syntax.Stmt, in setting) {
	if w.firstKill >= 0 || in.stance == expected {
		return
	}
	in.background = true
	w.statement(statement, in.with(unhandled))
	followed := false
	each(w.statements, func(other *syntax.Stmt) {
		checks := w.ownRole(other) >= probe && !other.Background || w.program(other) == "wait"
		followed = followed || checks && startOf(other) > int(statement.Semicolon.Offset())
	})
	if !followed {
		w.insert(int(statement.Semicolon.Offset())+len("&"), " wait $!;")
	}
}

func (w *watcher) statement(statement *syntax.Stmt, in setting) {
	if !statement.Negated {
		w.command(statement, in)
		return
	}
	_, end := extent(statement)
	if !onlyAssigns(statement) { // the "!" is not about its substitutions
		w.captures(statement, in)
	}
	if in.stance >= excused {
		w.report(startOf(statement), end, in, "", func() { w.command(statement, in.with(expected)) })
	} else {
		w.command(statement, in.with(expected))
	}
}

// command walks a statement as if it had no "!".
func (w *watcher) command(statement *syntax.Stmt, in setting) {
	w.captures(statement, in)
	if w.feedsInnerShell(statement) {
		w.watch.refuse(errUnseen)
	}
	switch node := statement.Cmd.(type) {
	case nil, *syntax.FuncDecl:
	case *syntax.CoprocClause:
		if w.firstKill < 0 {
			w.watch.refuse(errCoprocess)
		}
	case *syntax.BinaryCmd:
		w.chain(node, in)
	case *syntax.Block:
		w.list(node.Stmts, in)
	case *syntax.Subshell:
		w.subshell(statement, node, in)
	case *syntax.IfClause:
		w.branches(node, in)
	case *syntax.WhileClause:
		w.loop(node, in)
	case *syntax.ForClause:
		w.list(node.Do, in)
	case *syntax.CaseClause:
		for _, item := range node.Items {
			w.list(item.Stmts, in)
		}
	case *syntax.TimeClause:
		if node.Stmt != nil {
			w.statement(node.Stmt, in)
		}
	default:
		w.simple(statement, in)
	}
}

// subshell also watches the subshell itself where an `exit` or `exec` may end it unreported.
func (w *watcher) subshell(statement *syntax.Stmt, node *syntax.Subshell, in setting) {
	leaves := holds(statement, func(inner *syntax.Stmt) bool { return w.program(inner) == "exit" || w.execs(inner) })
	if start, end := extent(statement); leaves && in.stance >= conditional {
		w.report(start, end, in, "", func() { w.list(node.Stmts, in) })
	} else {
		w.list(node.Stmts, in)
	}
}

func (w *watcher) execs(statement *syntax.Stmt) bool {
	calls := w.calls(statement)
	return len(calls) > 0 && slices.Contains(calls[0].Wrappers, "exec")
}

func (w *watcher) simple(statement *syntax.Stmt, in setting) {
	start, end := extent(statement)
	program := w.program(statement)
	inside := func() { w.inside(statement, in) }
	w.consulted[program] = w.consulted[program] || in.stance <= handled || in.retried
	switch {
	case !w.matters(statement, in):
		inside()
	case among(program, "source ."):
		// An `||` after it would turn off the `set -e` of the file that it reads.
		w.insert(start, "{ ")
		inside()
		w.insert(end, "; __pocketto_failed "+w.watch.add(w.text[start:end], in)+" 0; }")
	case among(program, "cd pushd") && in.stance == unhandled:
		// What follows was not meant for this folder.
		w.report(start, end, in, " || exit", inside)
	case in.pipeline > 0 && w.execs(statement):
		// exec leaves no shell to report, unless it has one of its own.
		w.report(start, end, in, "", func() {
			w.insert(start, "(")
			inside()
			w.insert(end, ")")
		})
	default:
		w.report(start, end, in, "", inside)
	}
}

// matters reports whether a simple statement's failure fails the test.
func (w *watcher) matters(statement *syntax.Stmt, in setting) bool {
	role := w.ownRole(statement)
	waitsForKilled := w.program(statement) == "wait" && w.firstKill >= 0 && w.firstKill < startOf(statement)
	switch {
	case in.stance <= handled, waitsForKilled, w.asksAboutStatus(statement) && !w.judges:
		return false
	case role == work || in.stance == required:
		return true
	case in.captured:
		return false
	case in.stance == unhandled:
		return role != chore
	case in.stance == excused:
		return role == probe || role == talk && !w.hasWork
	}
	return (role == probe || role == talk) && !w.hasWork
}

// report wraps some bytes so that their failure is reported. inside edits what is between.
func (w *watcher) report(start, end int, in setting, after string, inside func()) {
	site, harmless := w.watch.add(w.text[start:end], in), ""
	if in.pipeline > 0 {
		harmless += brokenPipe
	}
	if in.background {
		harmless += terminated
	}
	w.insert(start, "{ ")
	inside()
	if in.retried {
		w.insert(end, " && __pocketto_passed "+site)
	}
	reporter := "__pocketto_failed"
	if in.examined {
		reporter = "__pocketto_failed_examined"
	}
	w.insert(end, " || "+reporter+" "+site+harmless+after+"; }")
}

func (watch *Watch) add(command string, in setting) string {
	watch.sites = append(watch.sites, site{command, in.pipeline})
	return strconv.Itoa(len(watch.sites) - 1)
}
