package api

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/secret"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// call is one command line.
type call struct {
	*world.World
	name  string   // the envelope's "command"
	words []string // the positionals
	args  []string // those after the command's name
	flags []given
	json  bool
}

type given struct{ name, value string }

var shortFlags = map[string]string{"-h": "--help", "-v": "--version"}

// The values of these are stored in the records.
var freeTextFlags = []string{"--reason", "--finding", "--by-user"}

// parse reads the flags of all commands, left to right, and reports the first bad one.
func (c *call) parse() error {
	end := slices.Index(c.Args, "--")
	if end < 0 {
		end = len(c.Args)
	}
	c.json = slices.Contains(c.Args[:end], "--json")
	for i := 0; i < end; i++ {
		arg := c.Args[i]
		if long := shortFlags[arg]; long != "" {
			arg = long
		}
		if len(arg) < 2 || arg[0] != '-' || arg[1] >= '0' && arg[1] <= '9' {
			c.words = append(c.words, arg)
			continue
		}
		name, value, inline := strings.Cut(arg, "=")
		takesValue, known := flagKind(name)
		if !known || inline && !takesValue {
			remedy := "see `pocketto --help`"
			if _, command := matching(c.words); command != nil {
				remedy = command.synopsis()
			}
			return diag.Fail("UNKNOWN_FLAG", "%s is not a flag", diag.Quoted(arg)).Remedy("%s\nput `--` before a word that starts with a hyphen", remedy)
		}
		if takesValue && !inline && i+1 < end {
			i++
			value = c.Args[i]
		}
		if takesValue && (value == "" || strings.HasPrefix(value, "--")) {
			return diag.Fail("MISSING_VALUE", "%s needs a value", name).Remedy("write %s <value>", name)
		}
		if slices.Contains(freeTextFlags, name) {
			value = secret.Redact(value)
		}
		c.flags = append(c.flags, given{name, value})
	}
	c.words = append(c.words, c.Args[min(end+1, len(c.Args)):]...)
	return nil
}

func flagKind(name string) (takesValue, known bool) {
	lists := [][]flag{globalFlags}
	for _, command := range commands {
		lists = append(lists, command.flags)
	}
	for _, f := range slices.Concat(lists...) {
		if f.name == name {
			return f.value != "", true
		}
	}
	return false, false
}

func (c *call) values(name string) []string {
	var values []string
	for _, f := range c.flags {
		if f.name == name {
			values = append(values, f.value)
		}
	}
	return values
}

func (c *call) has(name string) bool { return c.values(name) != nil }

func (c *call) value(name string) string {
	if values := c.values(name); values != nil {
		return values[0]
	}
	return ""
}

// arg is a positional, or empty when an optional one is absent.
func (c *call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

// matching lists the commands that start with the first word, and the one that the words name in full.
func matching(words []string) (family []*command, exact *command) {
	for _, command := range commands {
		name := strings.Fields(command.name)
		if len(words) > 0 && name[0] == words[0] {
			if family = append(family, command); len(words) >= len(name) && slices.Equal(name, words[:len(name)]) {
				exact = command
			}
		}
	}
	return family, exact
}

func (c *call) find() (*command, error) {
	family, exact := matching(c.words)
	if exact != nil {
		c.args = c.words[len(strings.Fields(exact.name)):]
		return exact, nil
	}
	if family == nil {
		return nil, diag.Fail("UNKNOWN_COMMAND", "%s is not a command", diag.Quoted(c.words[0])).Remedy("see `pocketto --help`")
	}
	var names []string
	for _, command := range family {
		names = append(names, command.name)
	}
	return nil, diag.Fail("UNKNOWN_SUBCOMMAND", "`%s` needs a second word that it knows", c.words[0]).Remedy("use one of: %s", strings.Join(names, ", "))
}

// check refuses whatever the command would otherwise ignore.
func (c *call) check(command *command) error {
	for _, f := range c.flags {
		accepted := slices.Concat(command.flags, globalFlags)
		at := slices.IndexFunc(accepted, func(known flag) bool { return known.name == f.name })
		switch {
		case at < 0:
			return command.misuse("`%s` does not take %s", command.name, f.name)
		case !accepted[at].repeats && accepted[at].value != "" && len(c.values(f.name)) > 1:
			return command.misuse("%s was given twice", f.name)
		}
	}
	names := strings.Fields(command.args)
	required := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] == '[' }))
	switch {
	case len(c.args) < required:
		return command.misuse("`%s` needs %s", command.name, strings.Join(names[:required], " "))
	case len(c.args) > len(names) && !strings.Contains(command.args, "..."):
		return command.misuse("`%s` has no use for %s", command.name, diag.Quoted(c.args[len(names)]))
	case command.validate != nil:
		return command.validate(c, command)
	}
	return nil
}

func hashOf(dir, question string, args []string) string {
	return store.Hash(strings.Join(append([]string{dir, question}, args...), "\x00"))[:16]
}
