package api

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
)

// Line is a command as words. It is read here and not in a front, since the
// guard judges such words, and `next` offers its steps as them.
type Line struct {
	Words []string // the positionals, the command's name first
	Flags Options
	JSON  bool // known even if the line cannot be read
}

var shortFlags = map[string]string{"-h": "--help", "-v": "--version"}

// Parse reads the flags of all commands, left to right, and reports the first bad one.
func (t Table) Parse(args []string) (Line, error) {
	var literal []string
	if end := slices.Index(args, "--"); end >= 0 {
		args, literal = args[:end], args[end+1:]
	}
	line := Line{JSON: slices.Contains(args, "--json")}
	for i := 0; i < len(args); i++ {
		arg := cmp.Or(shortFlags[args[i]], args[i])
		if !isFlag(arg) {
			line.Words = append(line.Words, arg)
			continue
		}
		name, value, inline := strings.Cut(arg, "=")
		flag, known := t.flag(name)
		if !known || inline && !flag.takesValue() {
			return line, t.unknownFlag(arg, line.Words)
		}
		if flag.takesValue() && !inline && i+1 < len(args) {
			i++
			value = args[i]
		}
		if flag.takesValue() && (value == "" || strings.HasPrefix(value, "--")) {
			return line, diag.Fail("MISSING_VALUE", "%s needs a value", name).Remedy("write %s <value>", name)
		}
		line.Flags = append(line.Flags, Option{name, value})
	}
	line.Words = append(line.Words, literal...)
	return line, nil
}

// isFlag lets a lone hyphen and a negative number be words.
func isFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && (arg[1] < '0' || arg[1] > '9')
}

func (t Table) unknownFlag(arg string, words []string) error {
	usage := "see `pocketto --help`"
	if _, command := t.Matching(words); command != nil {
		usage = command.synopsis()
	}
	return diag.Fail("UNKNOWN_FLAG", "%s is not a flag", diag.Quoted(arg)).
		Remedy("%s\nput `--` before a word that starts with a hyphen", usage)
}

// Find makes the request that a line stands for.
func (t Table) Find(line Line) (Request, error) {
	if len(line.Words) == 0 {
		return Request{}, diag.Fail("USAGE", "no command was given").Remedy("see `pocketto --help`")
	}
	family, exact := t.Matching(line.Words)
	if exact != nil {
		args := line.Words[len(strings.Fields(exact.name)):]
		return Request{Command: exact, Args: args, Flags: line.Flags, JSON: line.JSON}, nil
	}
	first := line.Words[0]
	if family == nil {
		return Request{}, diag.Fail("UNKNOWN_COMMAND", "%s is not a command", diag.Quoted(first)).
			Remedy("see `pocketto --help`")
	}
	var names []string
	for _, command := range family {
		names = append(names, command.name)
	}
	return Request{}, diag.Fail("UNKNOWN_SUBCOMMAND", "`%s` needs a second word that it knows", first).
		Remedy("use one of: %s", strings.Join(names, ", "))
}
