// Package api is the table of commands. A front makes a Request, hands it to
// Commands.Do, and presents the Response. Checking arguments, asking for the
// user's consent and granting capabilities all happen here, so no front can skip them.
package api

import (
	"slices"
	"strings"
)

// Version is the release.
const Version = "0.1.0"

// Table is commands under headings.
type Table []Group

// Group is the commands under one heading.
type Group struct {
	Title    string
	Commands []*Command
}

// Commands is every command. Each is one row in a file named *_commands.go.
var Commands = Table{
	{"Run a plan", pipelineCommands},
	{"Plans and logs", logCommands},
	{"Check", checkCommands},
	{"Lifecycle events", lifecycleCommands},
	{"Set up a project", projectCommands},
	{"GitHub (Enterprise)", enterpriseCommands},
	{"Shell", shellCommands},
	{"For an agent's host", agentCommands},
}

// All lists the commands in order.
func (t Table) All() []*Command {
	var all []*Command
	for _, group := range t {
		all = append(all, group.Commands...)
	}
	return all
}

// Matching lists the commands that start with the first word, and the one that the words name in full.
func (t Table) Matching(words []string) (family []*Command, exact *Command) {
	if len(words) == 0 {
		return nil, nil
	}
	for _, command := range t.All() {
		name := strings.Fields(command.name)
		if name[0] != words[0] {
			continue
		}
		family = append(family, command)
		if startsWith(words, name) {
			exact = command
		}
	}
	return family, exact
}

func startsWith(words, first []string) bool {
	return len(words) >= len(first) && slices.Equal(words[:len(first)], first)
}

// flag finds a flag by name. It takes a value either in all the commands that have it, or in none.
func (t Table) flag(name string) (found Flag, known bool) {
	found, known = findFlag(GlobalFlags, name)
	for _, command := range t.All() {
		if known {
			break
		}
		found, known = findFlag(command.flags, name)
	}
	return found, known
}

// The folders that examples use.
const (
	examplePlan = "docs/pocket/plans/2026-03-02-dark-mode"
	exampleSpec = "docs/pocket/spec/2026-03-02-dark-mode"
)
