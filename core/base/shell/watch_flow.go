package shell

// The stance that `&&`, `||`, `if` and `|` take towards the commands that they join.

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func isPipe(node *syntax.BinaryCmd) bool { return node.Op == syntax.Pipe || node.Op == syntax.PipeAll }

func (w *watcher) chain(node *syntax.BinaryCmd, in setting) {
	switch {
	case isPipe(node):
		w.pipeline(stagesOf(node), in)
		return
	case node.Op == syntax.AndStmt:
		w.statement(node.X, w.beforeAnd(node, in))
	default:
		w.statement(node.X, w.beforeOr(node, in))
	}
	w.statement(node.Y, in)
}

func (w *watcher) beforeAnd(node *syntax.BinaryCmd, in setting) setting {
	next := w.roleOf(node.Y)
	switch {
	case w.fails(node.Y): // grep bad file && exit 1
		return in.atMost(handled)
	case w.breaks(node.Y): // for …; do curl … && break; sleep 1; done
		in.retried = true
		return in
	case w.looksForProgram(node.X) && !w.isTheTest(node.Y) && in.stance != required: // which lint && lint; suite
		return in.atMost(handled)
	case next >= probe && in.stance >= excused:
		return in.with(required)
	case next > talk && w.onlyAsks(node.X) && in.stance != required: // [ -f .env ] && . ./.env
		return in.atMost(handled)
	}
	return in
}

func (w *watcher) beforeOr(node *syntax.BinaryCmd, in setting) setting {
	next := w.roleOf(node.Y)
	switch {
	case w.fails(node.Y): // suite || exit 1
		return in
	case w.standsIn(node.X, node.Y):
		return in.atMost(handled)
	case next > talk && w.onlyAsks(node.X): // test -d out || mkdir out
		return in.atMost(handled)
	case in.captured && among(w.program(node.Y), "echo printf") && !w.isTheTest(node.X): // $(git describe || echo dev)
		return in.atMost(handled)
	case in.stance == expected:
		return in
	}
	return in.with(excused)
}

func (w *watcher) onlyAsks(statement *syntax.Stmt) bool { return w.roleOf(statement) <= probe }

func (w *watcher) breaks(statements ...*syntax.Stmt) bool {
	return slices.ContainsFunc(statements, func(statement *syntax.Stmt) bool {
		return holds(statement, func(inner *syntax.Stmt) bool { return w.program(inner) == "break" })
	})
}

func (w *watcher) branches(node *syntax.IfClause, in setting) {
	if len(node.Cond) > 0 {
		w.condition(node, in)
	}
	w.list(node.Then, in)
	if node.Else != nil {
		w.branches(node.Else, in)
	}
}

func (w *watcher) condition(node *syntax.IfClause, in setting) {
	last := len(node.Cond) - 1
	question := node.Cond[last]
	onPass, onFailure := node.Then, []*syntax.Stmt(nil)
	if node.Else != nil {
		onFailure = slices.Concat(node.Else.Cond, node.Else.Then)
	}
	if question.Negated {
		onPass, onFailure = onFailure, onPass
	}
	onlyTalk := w.roleOf(onPass...) == talk && w.roleOf(onFailure...) == talk
	in.retried = w.breaks(onPass...)
	switch {
	case in.stance == expected:
	case w.lastFails(onFailure):
		in = in.atMost(conditional)
	case w.lastFails(onPass), w.standsIn(question, onFailure...), w.onlyAsks(question) && !onlyTalk:
		in = in.with(handled)
	default:
		in = in.with(conditional)
	}
	w.list(node.Cond[:last], in)
	w.command(question, in)
}

// loop takes `until suite; do …` as attempts, of which the last counts, since the body may give up.
// `while suite; do …` ends on a failure, which counts unless the loop waits for something to go away.
func (w *watcher) loop(node *syntax.WhileClause, in setting) {
	w.list(node.Do, in)
	if len(node.Cond) == 0 {
		return
	}
	last := len(node.Cond) - 1
	question, asking := node.Cond[last], in.atMost(conditional)
	endsOnFailure := node.Until == question.Negated
	sleeps := holds(&syntax.Stmt{Cmd: node}, func(inner *syntax.Stmt) bool { return w.program(inner) == "sleep" })
	onlyWaits := sleeps && !w.isTheTest(question)
	if w.roleOf(node.Cond...) != work || endsOnFailure && (onlyWaits || w.lastFails(node.Do)) {
		asking.stance = expected
	}
	asking.retried = !endsOnFailure
	w.list(node.Cond[:last], asking)
	w.command(question, asking)
}

func stagesOf(node *syntax.BinaryCmd) []*syntax.Stmt {
	var stages []*syntax.Stmt
	for _, side := range []*syntax.Stmt{node.X, node.Y} {
		if inner, isChain := side.Cmd.(*syntax.BinaryCmd); isChain && isPipe(inner) {
			stages = append(stages, stagesOf(inner)...)
		} else {
			stages = append(stages, side)
		}
	}
	return stages
}

// pipeline watches every stage. A reader that leaves early, as `head -1` does, would end a suite
// before it has a result, so what the reader leaves is read for it.
func (w *watcher) pipeline(stages []*syntax.Stmt, in setting) {
	last := len(stages) - 1
	onlyShows := w.roleOf(stages[last]) <= chore && !among(w.program(stages[last]), greps)
	feeding := in
	feeding.examined = in.examined || among(w.program(stages[last]), greps)
	w.watch.pipelines++
	feeding.pipeline = w.watch.pipelines
	if in.stance == handled && onlyShows || in.stance == required {
		feeding.stance = unhandled
	}
	fedByWork, endless := false, slices.ContainsFunc(w.calls(stages[0]), (*Command).neverEnds)
	for i, stage := range stages {
		start, end := extent(stage)
		drains := fedByWork && !endless && feeding.stance > handled && !in.background
		if drains {
			w.insert(start, "{ ")
		}
		// A grep that only picks lines for the next stage, or for show, may find none.
		feedsNext := i < last && (i > 0 || !onlyShows)
		isForShow := i == last && fedByWork && in.stance <= excused
		isFilter := feedsNext || isForShow
		switch {
		case isFilter && among(w.program(stage), greps) && w.ownRole(stage) == talk:
		case i < last:
			w.command(stage, feeding)
		default:
			w.command(stage, in)
		}
		if drains {
			w.insert(end, "; __pocketto_drain "+strconv.Itoa(feeding.pipeline)+"; }")
		}
		fedByWork = fedByWork || w.roleOf(stage) == work
	}
}

func (c *Command) kills() bool {
	killsLater := c.Program() == "trap" && strings.Contains(strings.Join(c.Args(), " "), "kill")
	return killsLater || among(c.Program(), "kill pkill killall fuser") && !c.hasArg("-0")
}
