package shell

// What a statement runs besides its own program: substitutions, scripts within it, and find's -exec.

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	errCoprocess = errors.New("the status of a `coproc` cannot be seen; run the command by itself, or as `command &`")
	errLaunched  = errors.New("a failure in a script that a launcher starts cannot be seen; " +
		"launch each command by itself, as in `npx suite | tail`")
	errUnseen = errors.New("it builds a script as it runs, so a failure in that script cannot be seen; " +
		"write the commands themselves, or `bash -c 'commands'`")
)

// captures walks the substitutions in a statement's own words and redirections.
func (w *watcher) captures(statement *syntax.Stmt, in setting) {
	if in.stance == expected {
		return
	}
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			return node == statement
		case *syntax.CmdSubst:
			w.list(node.Stmts, w.capturing(statement, node, in))
		case *syntax.ProcSubst:
			w.process(node, w.capturing(statement, node, in))
		default:
			return true
		}
		return false
	})
}

// capturing is the setting of a substitution. Only a bare assignment passes its status on.
func (w *watcher) capturing(statement *syntax.Stmt, substitution syntax.Node, in setting) setting {
	role := w.ownRole(statement)
	tidies := role == chore && !among(w.program(statement), "echo printf cat export local declare readonly")
	in.captured, in.examined = true, role == probe
	switch {
	case onlyAssigns(statement):
		return in
	case (in.stance == handled || tidies) && !w.isTheTest(substitution):
		return in.with(handled)
	}
	return in.with(unhandled)
}

func onlyAssigns(statement *syntax.Stmt) bool {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) == 0
}

// process walks `<(…)`. Nothing waits for one, so a test's output is held back until the test has ended.
func (w *watcher) process(node *syntax.ProcSubst, in setting) {
	holdsBack := node.Op == syntax.CmdIn && w.isTheTest(node) && !slices.ContainsFunc(w.commands, (*Command).neverEnds)
	if holdsBack {
		w.insert(startOf(node)+len("<("), " ( ")
	}
	w.watch.pipelines++
	in.pipeline = w.watch.pipelines
	w.list(node.Stmts, in)
	if holdsBack {
		w.insert(int(node.Rparen.Offset()), " ) | __pocketto_hold")
	}
}

// inside walks the script or the programs that a simple statement runs.
func (w *watcher) inside(statement *syntax.Stmt, in setting) {
	switch inner := w.inner(statement); {
	case in.stance == expected:
	case inner != nil:
		w.rewriteInner(inner, func(text string) string { return w.innerScript(statement, text, in) })
	case w.runsUnseenScript(statement):
		w.watch.refuse(errUnseen)
	case w.program(statement) == "find" && in.stance > handled:
		w.findRunner(statement, in)
	case in.stance > handled && slices.ContainsFunc(w.calls(statement), (*Command).launchesScript):
		w.watch.refuse(errLaunched)
	}
}

func (w *watcher) innerScript(statement *syntax.Stmt, text string, in setting) string {
	commands, _ := Commands(text)
	comesFromOutside := func(c *Command) bool {
		return strings.HasPrefix(strings.Join(c.Words, " "), placeholder)
	}
	addsBreaks := func(c *Command) bool { return breaksIn(c.script) > breaksIn(text) }
	if slices.ContainsFunc(commands, comesFromOutside) && slices.ContainsFunc(w.calls(statement), addsBreaks) {
		w.watch.refuse(errUnseen)
	}
	// As in `eval "$(ssh-agent)"`: like a script file, it gives its own status.
	if len(commands) == 1 && len(commands[0].Words) == 1 && comesFromOutside(commands[0]) {
		return text
	}
	return w.watch.rewrite(text, in)
}

// breaksIn counts the signs in a script after which a status may be lost.
func breaksIn(script string) (count int) {
	script = strings.NewReplacer("&&", "", ">&", "", "&>", "").Replace(strings.TrimSpace(script))
	for _, sign := range []string{";", "|", "&", "\n", `\n`} {
		count += strings.Count(script, sign)
	}
	return count
}

// runsUnseenScript reports a shell whose script is spelt in the command, in a way that cannot be rewritten.
func (w *watcher) runsUnseenScript(statement *syntax.Stmt) bool {
	return slices.ContainsFunc(w.calls(statement), func(c *Command) bool {
		if slices.ContainsFunc(c.Wrappers, interprets) {
			return true
		}
		if !interprets(c.Program()) && !among(c.Program(), "source .") {
			return false
		}
		readsInput := readsScriptFromInput(c.Args())
		readsSubstitution := slices.Equal(Operands(c.Args()), []string{Unknown})
		if readsSubstitution {
			return printsOwnText(c.From) && breaksIn(c.From.Input+strings.Join(c.From.Args(), " ")) > 0
		}
		return readsInput && (c.Input != "" || printsOwnText(c.From))
	})
}

// feedsInnerShell reports `(sh) <<END` and the like.
func (w *watcher) feedsInnerShell(statement *syntax.Stmt) bool {
	readsInput := func(c *Command) bool { return interprets(c.Program()) && readsScriptFromInput(c.Args()) }
	return w.calls(statement) == nil && w.input(statement) != nil &&
		holds(statement, func(inner *syntax.Stmt) bool { return slices.ContainsFunc(w.calls(inner), readsInput) })
}

// launchesScript reports `npx sh -c 'suite; true'` and the like. A launcher may close the descriptor for reports.
func (c *Command) launchesScript() bool {
	hidesStatus := func(script string) bool {
		commands, _ := Commands(script)
		works := slices.ContainsFunc(commands, func(c *Command) bool { return c.role() == work })
		return works && len(commands) > 1 && breaksIn(script) > 0
	}
	if slices.ContainsFunc(c.launchedScripts(), hidesStatus) {
		return true
	}
	return slices.ContainsFunc(c.started(), func(started *Command) bool {
		return started != c && started.role() == work && breaksIn(started.script) > 0
	})
}

func printsOwnText(c *Command) bool {
	for ; c != nil && among(c.Program(), talkers); c = c.From {
		if among(c.Program(), "echo printf") || c.Input != "" {
			return true
		}
	}
	return false
}

// findRunner watches `find … -exec suite {} \;`, whose status find drops. An -exec with more after it only selects.
func (w *watcher) findRunner(statement *syntax.Stmt, in setting) {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	find := w.calls(statement)[0]
	if inner := w.innerOf(statement, find.started()[0].Wrappers); inner != nil {
		w.rewriteInner(inner, func(text string) string { return w.innerScript(statement, text, in) })
	}
	scripts := findScripts(find.Args())
	if !isCall || len(scripts) == 0 || find.Words[len(find.Words)-1] != ";" {
		return
	}
	commands, _ := Commands(scripts[len(scripts)-1])
	if !slices.ContainsFunc(commands, func(c *Command) bool { return c.role() == work }) {
		return
	}
	for _, word := range slices.Backward(call.Args) {
		if among(word.Lit(), FindRunners) {
			reporter := `"$@" || echo "failed ` + w.watch.add(w.source(statement), in) + ` $?" >&` + ReportDescriptor
			w.insert(endOf(word), " sh -c "+Quote(reporter)+" sh")
			return
		}
	}
}
