package guard

import (
	"errors"
	"strings"

	"pocketto/core/base/shell"
	"pocketto/core/base/store"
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
	j.w.Dir = j.start
	if dir != "" {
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
		// Whatever a variable holds, a path that goes on to docs/pocket most likely means this project's.
		case word[0] == '$' && strings.Contains(word, "/"+store.Artifacts) && !c.stat(c.abs(word)).Exists():
			home, _ := store.FindHome(c.w, c.start)
			c.each([]string{home + word[strings.Index(word, "/"+store.Artifacts):]}, judge)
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
