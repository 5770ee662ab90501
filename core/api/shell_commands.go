package api

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
)

// Each script asks the table at every Tab, so it never goes out of date, and
// falls back to file names when the table offers nothing.
var completionScripts = map[string]string{
	"bash": `_pocketto() {
  COMPREPLY=($(pocketto completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _pocketto pocketto pocketto-pi`,
	"zsh": `_pocketto() {
  local -a found=(${(f)"$(pocketto completion zsh -- "${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _pocketto pocketto pocketto-pi`,
	"fish": `function __pocketto_complete
  set -l current (commandline -ct)
  pocketto completion fish -- (commandline -opc)[2..] "$current" | string match -r '.+'
  or __fish_complete_path "$current"
end
complete -c pocketto -c pocketto-pi -f -a '(__pocketto_complete)'`,
}

var shellCommands = []*Command{{
	name: "completion", args: "<shell> [<word>...]", summary: "Print the completion script for bash, zsh or fish",
	about: "Load it from your shell's start-up file, as in `eval \"$(pocketto completion bash)\"`. The " +
		"script passes the words typed so far, and gets the candidates for the last.",
	examples: []string{"completion bash"},
	validate: func(c *call, command *Command) error {
		if completionScripts[c.arg(0)] == "" {
			return command.misuse("the shell is bash, zsh or fish")
		}
		return nil
	},
	does: returns(func(c *call) (*Completion, error) {
		typed := c.args[1:]
		if len(typed) == 0 {
			return &Completion{Text: completionScripts[c.arg(0)]}, nil
		}
		last := len(typed) - 1
		return &Completion{Text: strings.Join(c.table.candidates(typed[:last], typed[last]), "\n")}, nil
	}),
}}

// Completion is a shell's script, or the candidates for a word.
type Completion struct {
	diag.Outcome
	Text string `json:"text"`
}

// Print gives the text as it is.
func (c *Completion) Print(text *diag.Text) { text.Indented("", c.Text) }

// candidates lists the next words of commands' names or, after a hyphen, the command's flags.
func (t Table) candidates(before []string, current string) []string {
	words := t.positionals(before)
	var found []string
	if strings.HasPrefix(current, "-") {
		flags := GlobalFlags
		if _, exact := t.Matching(words); exact != nil {
			flags = slices.Concat(exact.flags, flags)
		}
		for _, f := range flags {
			found = append(found, f.name)
		}
	}
	for _, command := range t.All() {
		name := strings.Fields(command.name)
		goesOn := len(name) > len(words) && startsWith(name, words)
		if goesOn && !slices.Contains(found, name[len(words)]) {
			found = append(found, name[len(words)])
		}
	}
	return slices.DeleteFunc(found, func(word string) bool { return !strings.HasPrefix(word, current) })
}

// positionals leaves out the flags and their values. Unlike Parse, it takes a line that is unfinished or wrong.
func (t Table) positionals(typed []string) []string {
	var words []string
	var previous Flag
	for _, word := range typed {
		if !strings.HasPrefix(word, "-") && !previous.takesValue() {
			words = append(words, word)
		}
		previous, _ = t.flag(word)
	}
	return words
}
