package cli

import (
	"fmt"
	"strings"

	"pocketto/core/api"
)

// help describes the command that the words name, their family, or everything.
func help(words []string) string {
	var out strings.Builder
	family, exact := api.Commands.Matching(words)
	if exact != nil {
		fmt.Fprintf(&out, "%s.\n\nUsage: %s\n\n", exact.Summary(), exact.Usage())
		fmt.Fprintln(&out, wrap(exact.Description()))
		writeFlags(&out, exact.Flags())
		out.WriteString("\nExamples:\n")
		for _, example := range exact.Examples() {
			fmt.Fprintf(&out, "  pocketto %s\n", example)
		}
		return out.String()
	}
	shown := api.Commands
	if family != nil {
		shown = api.Table{{Title: "Commands", Commands: family}}
	}
	out.WriteString("Pocketto takes a plan to reviewed commits, and refuses what is unproven.\n\n")
	out.WriteString("Usage: pocketto <command> [flags]\n")
	for _, g := range shown {
		fmt.Fprintf(&out, "\n%s:\n", g.Title)
		for _, command := range g.Commands {
			fmt.Fprintf(&out, "  %-24s %s\n", command.Name(), command.Summary())
		}
	}
	writeFlags(&out, api.GlobalFlags)
	return out.String()
}

func writeFlags(out *strings.Builder, flags []api.Flag) {
	if len(flags) > 0 {
		out.WriteString("\nFlags:\n")
	}
	width := 24
	for _, f := range flags {
		width = max(width, len(f.Spelled()))
	}
	for _, f := range flags {
		fmt.Fprintf(out, "  %-*s %s\n", width, f.Spelled(), f.About())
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
