package api

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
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

var shellCommands = []*command{{
	name: "completion", args: "<shell> [<word>...]", summary: "Print the completion script for bash, zsh or fish",
	about:    "Load it from your shell's start-up file, as in `eval \"$(pocketto completion bash)\"`. The script passes the words typed so far, and gets the candidates for the last.",
	examples: []string{"completion bash"},
	validate: func(c *call, command *command) error {
		if completionScripts[c.arg(0)] == "" {
			return command.misuse("the shell is bash, zsh or fish")
		}
		return nil
	},
}}

// A row that named the table would be an initialization cycle.
func init() {
	shellCommands[0].run = func(c *call) (diag.Result, error) {
		text := completionScripts[c.arg(0)]
		if words := c.args[1:]; len(words) > 0 {
			text = strings.Join(candidates(words[:len(words)-1], words[len(words)-1]), "\n")
		}
		report := &diag.Report{Data: jsondoc.New("text", text)}
		report.Text.Indented("", text)
		return report, nil
	}
}

// candidates lists the next words of commands' names or, after a hyphen, the command's flags.
func candidates(before []string, current string) []string {
	var words, found []string
	for i, word := range before {
		if afterFlag, _ := flagKind(before[max(i-1, 0)]); !strings.HasPrefix(word, "-") && (i == 0 || !afterFlag) {
			words = append(words, word)
		}
	}
	if strings.HasPrefix(current, "-") {
		flags := globalFlags
		if _, exact := matching(words); exact != nil {
			flags = slices.Concat(exact.flags, flags)
		}
		for _, f := range flags {
			found = append(found, f.name)
		}
	}
	for _, command := range commands {
		if name := strings.Fields(command.name); len(name) > len(words) && slices.Equal(name[:len(words)], words) && !slices.Contains(found, name[len(words)]) {
			found = append(found, name[len(words)])
		}
	}
	return slices.DeleteFunc(found, func(word string) bool { return !strings.HasPrefix(word, current) })
}
