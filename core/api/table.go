package api

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/rules/decision"
)

// command is one row of the table.
type command struct {
	name     string
	args     string // such as "<plan_dir> [<task>]"
	summary  string
	about    string
	flags    []flag
	examples []string // without the program's name

	writes bool // it may change files and the repository
	runs   bool // it may start programs other than git

	validate func(*call, *command) error
	// decision says what a call would decide for the user; asks words that for help.
	decision func(*call) decision.Decision
	asks     string
	// hopeless is a refusal that no answer would change, so that the user is not asked in vain.
	hopeless func(*call) error
	run      func(*call) (diag.Result, error)
}

type flag struct {
	name    string
	value   string // such as "<id>"; empty for a switch
	about   string
	repeats bool
}

var globalFlags = []flag{
	{name: "--json", about: "print one line of JSON, for success and for failure"},
	{name: "--contract", value: "<n>", about: "refuse to run unless the output contract is n, which is 3"},
	{name: "--help", about: "describe a command, with examples (also -h)"},
	{name: "--version", about: "print the version (also -v)"},
}

type group struct {
	title    string
	commands []*command
}

var groups = []group{
	{"Run a plan", pipelineCommands},
	{"Plans and logs", logCommands},
	{"Check", checkCommands},
	{"Lifecycle events", lifecycleCommands},
	{"Set up a project", projectCommands},
	{"GitHub (Enterprise)", enterpriseCommands},
	{"Shell", shellCommands},
	{"For an agent's host", agentCommands},
}

var commands = func() (all []*command) {
	for _, g := range groups {
		all = append(all, g.commands...)
	}
	return all
}()

func (c *command) usage() string {
	return strings.TrimSpace("pocketto " + c.name + " " + c.args)
}

// synopsis is the usage with the flags.
func (c *command) synopsis() string {
	line := c.usage()
	for _, f := range c.flags {
		line += " [" + f.spelled() + "]"
	}
	return line
}

func (c *command) misuse(format string, args ...any) error {
	return diag.Fail("USAGE", format, args...).Remedy("%s\nsee `pocketto %s --help`", c.synopsis(), c.name)
}

// The folders that examples use.
const (
	examplePlan = "docs/pocket/plans/2026-03-02-dark-mode"
	exampleSpec = "docs/pocket/spec/2026-03-02-dark-mode"
)
