package shell

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper is a program whose arguments end with another command.
type wrapper struct {
	valued   string // its options that take the next word
	operands int    // words of its own before the command, such as a duration
	chdir    string // its options that name the command's folder
}

var wrappers = sync.OnceValue(func() map[string]wrapper {
	return map[string]wrapper{
		"builtin": {}, "busybox": {}, "command": {}, "nohup": {}, "setsid": {}, "cross-env": {},
		"doas":    {valued: "-u -C"},
		"env":     {valued: "-u --unset -C --chdir", chdir: "-C --chdir"},
		"exec":    {valued: "-a"},
		"nice":    {valued: "-n --adjustment"},
		"stdbuf":  {valued: "-i -o -e"},
		"sudo":    {valued: "-u --user -g --group -p -C -D --chdir -R -T -U", chdir: "-D --chdir"},
		"time":    {valued: "-f --format -o --output"},
		"timeout": {valued: "-k --kill-after -s --signal", operands: 1},
		"xargs":   {valued: "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"},
	}
})

const posixShells = "sh bash zsh dash ksh ash"

// unwrap takes the wrappers off a command's words. If what is left runs a script that it is given, that is returned.
func unwrap(command *Command) (script string, runsScript bool) {
	for {
		program := command.Program()
		known, wraps := wrappers()[program]
		if !wraps || !known.strip(command) {
			break
		}
		command.Wrappers = append(command.Wrappers, program)
	}
	switch program := command.Program(); {
	case program == "eval":
		return strings.Join(command.Args(), " "), true
	case among(program, posixShells+" pwsh powershell"):
		return scriptOf(command)
	}
	return "", false
}

// strip leaves only the wrapped command, and reports that there is one.
func (w wrapper) strip(command *Command) bool {
	program, args := command.Program(), command.Args()
	dir, placeholder := command.Dir, ""
	for len(args) > 0 && IsFlag(args[0]) {
		option, value, rest := cutOption(args, w.valued)
		args = rest
		switch {
		case program == "command" && strings.EqualFold(option, "-v"):
			return false
		case program == "xargs" && (option == "-I" || option == "-J"):
			placeholder = value
		case slices.Contains(strings.Fields(w.chdir), option):
			dir = Join(dir, value)
		}
	}
	for args = args[min(w.operands, len(args)):]; len(args) > 0; args = args[1:] {
		name, _, assigns := strings.Cut(args[0], "=")
		if !assigns || !syntax.ValidName(name) {
			break
		}
		command.Assigns = append(command.Assigns, name)
	}
	if len(args) == 0 {
		return false
	}
	if program == "xargs" && !slices.Contains(command.Wrappers, program) {
		args = withInput(args, placeholder)
	}
	command.Words, command.Dir = args, dir
	return true
}

// withInput adds the words that xargs reads.
func withInput(args []string, placeholder string) []string {
	if placeholder == "" {
		return append(args, Unknown)
	}
	for i, arg := range args {
		args[i] = strings.ReplaceAll(arg, placeholder, Unknown)
	}
	return args
}

// cutOption takes one option, as "-x value", "-xvalue" or "--name=value". valued lists those that have a value.
func cutOption(args []string, valued string) (option, value string, rest []string) {
	names := strings.Fields(valued)
	switch first := args[0]; {
	case slices.Contains(names, first) && len(args) > 1:
		return first, args[1], args[2:]
	case slices.Contains(names, first[:2]):
		return first[:2], first[2:], args[1:]
	}
	option, value, _ = strings.Cut(args[0], "=")
	return option, value, args[1:]
}

// scriptOf finds the text that a shell is given: after -c, as a here-document, or from echo.
func scriptOf(command *Command) (script string, found bool) {
	args := command.Args()
	if at := slices.IndexFunc(args, runsText); at >= 0 {
		operands := Operands(args[at+1:])
		if len(operands) == 0 {
			return "", false
		}
		return operands[0], true
	}
	switch from := command.From; {
	case !readsScriptFromInput(args):
		return "", false
	case command.Input != "" || from == nil:
	case from.Program() == "echo":
		return strings.Join(from.Args(), " "), true
	case from.Program() == "cat" && len(from.Args()) == 0:
		return from.Input, from.Input != ""
	}
	return command.Input, command.Input != ""
}

// readsScriptFromInput reports that a shell's arguments name no script file.
func readsScriptFromInput(args []string) bool {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		isLetters := len(arg) > 1 && strings.IndexAny(arg, "-+") == 0 && arg[1] != '-'
		switch {
		case isLetters && strings.Contains(arg, "s"):
			return true
		case isLetters && strings.ContainsAny(arg, "oO"): // as in `-euo pipefail`
			i++
		case !isLetters && !IsFlag(arg):
			return among(arg, "- /dev/stdin")
		}
	}
	return true
}

func runsText(flag string) bool {
	if strings.EqualFold(flag, "-command") {
		return true
	}
	return IsFlag(flag) && len(flag) <= 5 && flag[1] != '-' && strings.Contains(flag, "c")
}

var powerShell = strings.NewReplacer(
	"`\r\n", " ", "`\n", " ", "`", `\`, `\`, "/", "\r\n", "\n", "& ", " ", "&& ", "&& ")

// FromPowerShell respells PowerShell's plain commands so that Commands can read them.
func FromPowerShell(script string) string { return powerShell.Replace(script) }
