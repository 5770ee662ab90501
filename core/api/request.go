package api

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/secret"
)

// Request is one use of a command.
type Request struct {
	Command *Command
	Args    []string // the positionals after the command's name
	Flags   Options
	JSON    bool // the caller reads the result as data, so nothing else is shown to it
}

// Option is a flag as it was given. A switch has no value.
type Option struct{ Name, Value string }

// Options are the flags of a request, in order.
type Options []Option

// Values lists what was given for a flag that may repeat.
func (o Options) Values(name string) []string {
	var values []string
	for _, option := range o {
		if option.Name == name {
			values = append(values, option.Value)
		}
	}
	return values
}

// Has reports whether a flag was given.
func (o Options) Has(name string) bool { return o.Values(name) != nil }

// Value is empty for a flag that was not given.
func (o Options) Value(name string) string {
	if values := o.Values(name); values != nil {
		return values[0]
	}
	return ""
}

// The values of these are stored in the records.
var freeTextFlags = []string{"--reason", "--finding", "--by-user"}

func (o Options) withoutSecrets() Options {
	clean := slices.Clone(o)
	for i, option := range clean {
		if slices.Contains(freeTextFlags, option.Name) {
			clean[i].Value = secret.Redact(option.Value)
		}
	}
	return clean
}

// meaning is the request as words, without what only changes how it is answered.
func (r Request) meaning() []string {
	words := []string{r.Command.name}
	for _, option := range r.Flags {
		if _, global := findFlag(GlobalFlags, option.Name); !global {
			words = append(words, option.Name, option.Value)
		}
	}
	return slices.Concat(words, []string{"--"}, r.Args)
}

// check refuses whatever the command would otherwise ignore.
func (r Request) check() error {
	command := r.Command
	accepted := slices.Concat(command.flags, GlobalFlags)
	for _, option := range r.Flags {
		flag, known := findFlag(accepted, option.Name)
		if !known {
			return command.misuse("`%s` does not take %s", command.name, option.Name)
		}
		takesOne := flag.takesValue() && !flag.repeats
		if takesOne && len(r.Flags.Values(option.Name)) > 1 {
			return command.misuse("%s was given twice", option.Name)
		}
	}
	names := strings.Fields(command.args)
	isOptional := func(name string) bool { return name[0] == '[' }
	required := slices.DeleteFunc(slices.Clone(names), isOptional)
	takesAnyNumber := strings.Contains(command.args, "...")
	switch {
	case len(r.Args) < len(required):
		return command.misuse("`%s` needs %s", command.name, strings.Join(required, " "))
	case len(r.Args) > len(names) && !takesAnyNumber:
		return command.misuse("`%s` has no use for %s", command.name, diag.Quoted(r.Args[len(names)]))
	}
	return nil
}
