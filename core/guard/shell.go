package guard

import (
	"errors"
	"strings"

	"pocketto/core/base/shell"
)

// maxWord is longer than any path.
const maxWord = 4096

// shell judges each command of a script, in the folder where it would run.
func (j *judge) shell(script string) {
	commands, err := shell.Commands(script)
	if errors.Is(err, shell.ErrTooComplex) {
		j.deny("Pocketto cannot check this call: " + err.Error() + ". Split it into simpler commands.")
		return
	}
	j.commands(commands)
	if err == nil {
		return
	}
	// What bash cannot read may be good zsh or PowerShell, whose plain commands look the same.
	for piece := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune("\n;{}()", r) }) {
		commands, _ = shell.Commands(piece)
		j.commands(commands)
	}
}

func (j *judge) commands(commands []*shell.Command) {
	for _, command := range commands {
		if j.refusal == "" {
			j.in(command.Dir, invocation{judge: j, Command: command}.judgeAll)
		}
	}
}

// in does something with w.Dir at a folder of the script's.
func (j *judge) in(dir string, do func()) {
	before := j.w.Dir
	if j.w.Dir = j.start; dir != "" {
		j.w.Dir = j.abs(dir)
	}
	do()
	j.w.Dir = before
}

// invocation is one command under judgement.
type invocation struct {
	*judge
	*shell.Command
	launches int // the launchers that led to it
}

func (c invocation) judgeAll() {
	c.each(c.Outputs, func(file string) { c.revise(file, c.printed()) })
	if len(c.Words) > 0 {
		c.program()
	}
}

// with is the same command with other words, as when it starts another program.
func (c invocation) with(words ...string) invocation {
	other := *c.Command
	other.Words = words
	return invocation{judge: c.judge, Command: &other}
}

func (c invocation) operands() []string { return shell.Operands(c.Args()) }

// each judges the files that some words name.
func (c invocation) each(words []string, judge func(file string)) {
	for _, word := range words {
		switch {
		case word == "" || word == "/dev/null" || len(word) > maxWord:
		case strings.HasPrefix(word, shell.Unknown) && c.From != nil:
			for _, listed := range c.listedBy(c.From) {
				judge(c.abs(listed + word[len(shell.Unknown):]))
			}
		default:
			file := c.abs(word)
			judge(file)
			if isPattern(word) {
				for _, match := range c.glob(file) {
					judge(match)
				}
			}
		}
	}
}

// listedBy is the paths that a command would print, as far as that is plain.
func (j *judge) listedBy(source *shell.Command) (files []string) {
	alone := *source
	alone.From = nil
	c := invocation{judge: j, Command: &alone}
	j.in(source.Dir, func() {
		call, _ := c.Git()
		switch program := c.Program(); {
		case program == "find":
			files = c.found()
		case program == "ls" || program == "echo" || program == "printf" || program == "realpath":
			c.each(c.operands(), func(file string) { files = append(files, file) })
		case call.Subcommand == "ls-files":
			files = c.gitListed(onlyOptions(call.Args, "-o --others --exclude-standard -m"), shell.Operands(call.Args))
		case call.Subcommand == "rev-parse" && hasOption(call.Args, "", "--show-toplevel"):
			files = []string{c.top()}
		}
	})
	return files
}
