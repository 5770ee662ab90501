package api

import (
	"slices"
	"strings"
)

// requires validates a command that cannot do without some flags.
func requires(flags ...string) func(*call, *Command) error {
	return func(c *call, command *Command) error {
		missing := slices.DeleteFunc(slices.Clone(flags), c.has)
		if len(missing) > 0 {
			return command.misuse("`%s` needs %s", command.name, strings.Join(missing, " and "))
		}
		return nil
	}
}

// needs refuses flags that mean nothing without another.
func (c *call) needs(command *Command, main string, dependents ...string) error {
	for _, name := range dependents {
		if c.has(name) && !c.has(main) {
			return command.misuse("%s goes with %s", name, main)
		}
	}
	return nil
}

// count is how many of these flags the call has.
func (c *call) count(flags ...string) int {
	given := 0
	for _, name := range flags {
		if c.has(name) {
			given++
		}
	}
	return given
}
