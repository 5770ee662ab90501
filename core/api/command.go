package api

import (
	"reflect"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/rules/decision"
)

// Command is one row of the table. Its help, its page in the manual, its
// completion and the TypeScript type of its result all come from the row.
type Command struct {
	name     string
	args     string // such as "<plan_dir> [<task>]"
	summary  string
	about    string
	flags    []Flag
	examples []string // without the program's name

	writes bool // it may change files and the repository
	runs   bool // it may start programs other than git
	hook   bool // it precedes an agent's every tool call, so it looks at no file that it does not need

	validate func(*call, *Command) error
	// decision says what a call would decide for the user; asks words that for help.
	decision func(*call) decision.Decision
	asks     string
	// hopeless is a refusal that no answer would change, so that the user is not asked in vain.
	hopeless func(*call) error
	does     action
}

// Name is the words that start the command, such as "log init".
func (c *Command) Name() string { return c.name }

// Summary is one line, with no full stop.
func (c *Command) Summary() string { return c.summary }

// Description is what help says below the summary.
func (c *Command) Description() string {
	if c.asks == "" {
		return c.about
	}
	return c.about + " The user's decision: " + c.asks + "."
}

// Usage is the command line without the flags.
func (c *Command) Usage() string { return strings.TrimSpace("pocketto " + c.name + " " + c.args) }

// Flags are those that it takes beside GlobalFlags.
func (c *Command) Flags() []Flag { return c.flags }

// Examples are command lines without the program's name.
func (c *Command) Examples() []string { return c.examples }

// Results are the types that its result can have.
func (c *Command) Results() []reflect.Type { return c.does.results() }

func (c *Command) synopsis() string {
	line := c.Usage()
	for _, f := range c.flags {
		line += " [" + f.Spelled() + "]"
	}
	return line
}

func (c *Command) misuse(format string, args ...any) error {
	return diag.Fail("USAGE", format, args...).Remedy("%s\nsee `pocketto %s --help`", c.synopsis(), c.name)
}

// Flag is an option that a command takes.
type Flag struct {
	name    string
	value   string // such as "<id>"; empty for a switch
	about   string
	repeats bool
}

// GlobalFlags go with every command, and are the front's to act on.
var GlobalFlags = []Flag{
	{name: "--json", about: "print one line of JSON, for success and for failure"},
	{name: "--contract", value: "<n>", about: "refuse to run unless the output contract is n, which is 3"},
	{name: "--help", about: "describe a command, with examples (also -h)"},
	{name: "--version", about: "print the version (also -v)"},
}

// Spelled is the flag with a placeholder for its value.
func (f Flag) Spelled() string { return strings.TrimSpace(f.name + " " + f.value) }

// About says what it does.
func (f Flag) About() string { return f.about }

func (f Flag) takesValue() bool { return f.value != "" }

func findFlag(flags []Flag, name string) (found Flag, known bool) {
	at := slices.IndexFunc(flags, func(f Flag) bool { return f.name == name })
	if at < 0 {
		return Flag{}, false
	}
	return flags[at], true
}
