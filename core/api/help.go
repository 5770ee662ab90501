package api

import (
	"fmt"
	"strings"
)

// help describes the command that the words name, their family, or everything.
func help(words []string) string {
	var out strings.Builder
	family, exact := matching(words)
	if exact != nil {
		fmt.Fprintf(&out, "%s.\n\nUsage: %s\n\n%s\n", exact.summary, exact.usage(), wrap(exact.description()))
		writeFlags(&out, exact.flags)
		out.WriteString("\nExamples:\n")
		for _, example := range exact.examples {
			fmt.Fprintf(&out, "  pocketto %s\n", example)
		}
		return out.String()
	}
	shown := groups
	if family != nil {
		shown = []group{{"Commands", family}}
	}
	out.WriteString("Pocketto takes a plan to reviewed commits, and refuses what is unproven.\n\nUsage: pocketto <command> [flags]\n")
	for _, g := range shown {
		fmt.Fprintf(&out, "\n%s:\n", g.title)
		for _, command := range g.commands {
			fmt.Fprintf(&out, "  %-24s %s\n", command.name, command.summary)
		}
	}
	writeFlags(&out, globalFlags)
	return out.String()
}

func (c *command) description() string {
	if c.asks == "" {
		return c.about
	}
	return c.about + " The user's decision: " + c.asks + "."
}

func (f flag) spelled() string { return strings.TrimSpace(f.name + " " + f.value) }

func writeFlags(out *strings.Builder, flags []flag) {
	if len(flags) > 0 {
		out.WriteString("\nFlags:\n")
	}
	width := 24
	for _, f := range flags {
		width = max(width, len(f.spelled()))
	}
	for _, f := range flags {
		fmt.Fprintf(out, "  %-*s %s\n", width, f.spelled(), f.about)
	}
}

func wrap(text string) string {
	const width = 79
	var out strings.Builder
	column := 0
	for _, word := range strings.Fields(text) {
		if column > 0 && column+1+len(word) > width {
			out.WriteByte('\n')
			column = 0
		} else if column > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += len(word)
	}
	return out.String()
}

// Reference is the command table as the Markdown of docs/commands.md.
func Reference() string {
	var out strings.Builder
	out.WriteString("# Commands\n\n<!-- Generated from the command table: go test ./core/api -update -->\n\n" +
		"`pocketto <command> --help` prints the same. [The command line](cli.md) covers what all commands share.\n")
	for _, g := range groups {
		fmt.Fprintf(&out, "\n## %s\n", g.title)
		for _, c := range g.commands {
			fmt.Fprintf(&out, "\n### %s\n\n`%s`\n\n%s. %s\n", c.name, c.usage(), c.summary, c.description())
			if len(c.flags) > 0 {
				out.WriteString("\n| Flag | Effect |\n|---|---|\n")
			}
			for _, f := range c.flags {
				fmt.Fprintf(&out, "| `%s` | %s |\n", f.spelled(), f.about)
			}
			fmt.Fprintf(&out, "\n```sh\npocketto %s\n```\n", strings.Join(c.examples, "\npocketto "))
		}
	}
	return out.String()
}
