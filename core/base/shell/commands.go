package shell

// A script is listed by walking its syntax in the order of execution, as if
// every branch were taken. The walk keeps what later commands depend on: the
// folder, and the variables that the script itself has set. Nothing is run, so
// what another program would print stays Unknown.

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is one simple command of a script.
type Command struct {
	// Words are the program and its arguments, without quotes or wrappers. Patterns
	// stay patterns, and a variable that the script has not set stays as "$NAME".
	Words    []string
	Wrappers []string // what starts it, outermost first: "sudo", "env", "xargs", "bash"
	Assigns  []string // the variables that it sets, or is given
	Outputs  []string // the files that it redirects into
	Appends  bool     // its last redirection adds to the file
	Input    string   // its here-document or here-string
	Dir      string   // where earlier commands have moved, as typed; empty where the script began
	From     *Command // the command whose output fills its Unknown words, or else its input
	Literal  bool     // no variable or substitution is in its words

	// The bytes of the script that hold it. For a script within a script, they hold the outer command.
	Start, End int

	script string // the outermost script within a script that holds it, with its variables filled in
}

// Unknown stands in a word for the output of another program.
const Unknown = "$(…)"

// ErrTooComplex reports a script past the limits on nesting or expansion.
var ErrTooComplex = errors.New("the shell text nests too deeply or expands too far")

const (
	maxScripts   = 16      // scripts within scripts
	maxNodes     = 200     // the depth of what the parser reads in a loop, such as 1+1+…
	maxExpansion = 4 << 20 // bytes that variables, braces and loops may add
	maxPath      = 4096
)

// Commands lists a script's simple commands, those in substitutions, functions and
// `bash -c` too. With an error it still lists those before the fault, which a shell would run.
func Commands(script string) ([]*Command, error) {
	l := &lister{variables: map[string]variable{}}
	l.script(script)
	return l.commands, l.err
}

// Program is the command's name without its folder, case or Windows ending. It is empty if there is none.
func (c *Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return ProgramName(c.Words[0])
}

// Args are the words after the program.
func (c *Command) Args() []string { return c.Words[min(1, len(c.Words)):] }

// ProgramName is a command word without its folder, case or Windows ending.
func ProgramName(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

type lister struct {
	commands  []*Command
	variables map[string]variable
	dir       string
	oldDirs   []string // for popd and `cd -`
	piped     *Command // what writes to the present statement's input
	outer     *Command // the command that runs the present script, if it is an inner one
	depth     int
	expanded  int
	err       error
}

func (l *lister) script(text string) {
	if l.depth == maxScripts {
		l.err = ErrTooComplex
		return
	}
	l.depth++
	statements, err := parseUpToFault(text)
	l.statements(statements)
	if l.err == nil {
		l.err = err
	}
	l.depth--
}

// spend counts text that the script does not spell out, and reports that the walk may go on.
func (l *lister) spend(bytes int) bool {
	l.expanded += bytes
	if l.expanded > maxExpansion {
		l.err = ErrTooComplex
	}
	return !errors.Is(l.err, ErrTooComplex)
}

func (l *lister) statements(statements []*syntax.Stmt) {
	for _, statement := range statements {
		l.statement(statement)
	}
}

// subshell runs a walk whose folder and variables do not outlast it.
func (l *lister) subshell(walk func()) {
	dir, variables := l.dir, l.variables
	if l.spend(len(variables)) {
		l.variables = maps.Clone(variables)
		walk()
	}
	l.dir, l.variables = dir, variables
}

func (l *lister) last() *Command {
	if len(l.commands) == 0 {
		return nil
	}
	return l.commands[len(l.commands)-1]
}

func (l *lister) statement(statement *syntax.Stmt) {
	if !l.spend(0) {
		return
	}
	command := &Command{Dir: l.dir, Literal: true, Start: int(statement.Pos().Offset())}
	if l.outer != nil {
		command.Wrappers = append(command.Wrappers, l.outer.Wrappers...)
	}
	for _, redirect := range statement.Redirs {
		l.redirect(command, redirect)
	}
	switch node := statement.Cmd.(type) {
	case *syntax.CallExpr:
		l.assign(command, node.Assigns)
		command.Words = l.words(command, node.Args)
		l.place(command, statement)
		l.call(command)
	case *syntax.DeclClause:
		l.assign(command, node.Args)
		command.Words = []string{node.Variant.Value}
		l.place(command, statement)
		l.commands = append(l.commands, command)
	default:
		if command.Outputs != nil {
			l.place(command, statement)
			l.commands = append(l.commands, command)
		}
		l.compound(node, command.From)
	}
}

func (l *lister) place(command *Command, statement *syntax.Stmt) {
	command.End = int(statement.End().Offset())
	if l.outer != nil {
		command.Start, command.End, command.script = l.outer.Start, l.outer.End, l.outer.script
	}
	if command.From == nil {
		command.From = l.piped
	}
}

// compound walks anything but a simple command. fed is what a redirection gives it to read.
func (l *lister) compound(node syntax.Command, fed *Command) {
	piped := l.piped
	if fed != nil {
		l.piped = fed
	}
	switch node := node.(type) {
	case nil:
	case *syntax.Subshell:
		l.subshell(func() { l.statements(node.Stmts) })
	case *syntax.BinaryCmd:
		l.chain(node)
	case *syntax.ForClause:
		l.loop(node)
	default:
		l.within(node)
	}
	l.piped = piped
}

// within walks the statements directly inside a node.
func (l *lister) within(node syntax.Node) {
	depth := 0
	syntax.Walk(node, func(child syntax.Node) bool {
		switch statement, isStatement := child.(*syntax.Stmt); {
		case child == nil: // the walk leaves a node
			depth--
		case isStatement:
			l.statement(statement)
		case depth == maxNodes:
			l.err = ErrTooComplex
		default:
			depth++
			return true
		}
		return false
	})
}

// chain walks `a && b | c`. Its tree leans left, so a loop keeps a long one off the stack.
func (l *lister) chain(node *syntax.BinaryCmd) {
	links := []*syntax.BinaryCmd{node}
	for {
		left, isChain := node.X.Cmd.(*syntax.BinaryCmd)
		if !isChain {
			break
		}
		node, links = left, append(links, left)
	}
	piped := l.piped
	l.statement(node.X)
	for i := len(links) - 1; i >= 0; i-- {
		l.piped = piped
		if links[i].Op == syntax.Pipe || links[i].Op == syntax.PipeAll {
			l.piped = l.last()
		}
		l.statement(links[i].Y)
	}
}

func (l *lister) loop(node *syntax.ForClause) {
	over, overWords := node.Loop.(*syntax.WordIter)
	if !overWords || len(over.Items) == 0 {
		l.within(node)
		return
	}
	var header Command
	size := int(node.DonePos.Offset() - node.DoPos.Offset())
	for _, value := range l.words(&header, over.Items) {
		if l.spend(size) {
			l.variables[over.Name.Value] = variable{value, header.From}
			l.statements(node.Do)
		}
	}
}

func (l *lister) redirect(command *Command, redirect *syntax.Redirect) {
	target := l.text(command, redirect.Word)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		command.Input = l.document(command, redirect)
	case syntax.WordHdoc:
		command.Input = target
	case syntax.RdrIn, syntax.DplIn:
	default:
		isDescriptor := redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == ""
		if !isDescriptor {
			command.Outputs = append(command.Outputs, target)
			command.Appends = redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll
		}
	}
}

// call lists a command, or else the script that it runs, and follows its effect on the shell.
func (l *lister) call(command *Command) {
	script, runsScript := unwrap(command)
	if runsScript {
		l.inner(command, script)
		return
	}
	l.commands = append(l.commands, command)
	operands := Operands(command.Args())
	switch command.Program() {
	case "cd", "pushd", "set-location":
		l.move(append(operands, "~")[0])
	case "popd":
		l.move("-")
	case "read":
		for _, name := range operands {
			l.variables[name] = variable{Unknown, command.From}
		}
	}
}

func (l *lister) inner(command *Command, script string) {
	program := command.Program()
	command.Wrappers = append(command.Wrappers, program)
	command.script = cmp.Or(command.script, script)
	if command.Outputs != nil || command.Assigns != nil {
		command.Words = nil
		l.commands = append(l.commands, command)
	}
	if program == "pwsh" || program == "powershell" {
		script = FromPowerShell(script)
	}
	outer := l.outer
	l.outer = command
	switch {
	case !l.spend(len(script)):
	case program == "eval":
		l.script(script)
	default:
		l.subshell(func() {
			l.dir = command.Dir
			l.script(script)
		})
	}
	l.outer = outer
}

func (l *lister) move(to string) {
	switch last := len(l.oldDirs) - 1; {
	case to != "-" && len(l.dir)+len(to) < maxPath:
		l.oldDirs = append(l.oldDirs, l.dir)
		l.dir = Join(l.dir, to)
	case to == "-" && last >= 0:
		l.dir, l.oldDirs = l.oldDirs[last], l.oldDirs[:last]
	}
}

// Join is the folder that `cd to` reaches from dir. A path that starts with "~" or a variable is not relative.
func Join(dir, to string) string {
	hasDrive := len(to) > 1 && to[1] == ':'
	if dir == "" || hasDrive || strings.IndexAny(to, `/\~$`) == 0 {
		return to
	}
	return dir + "/" + to
}
