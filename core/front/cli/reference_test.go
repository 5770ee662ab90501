package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pocketto/core/api"
)

var update = flag.Bool("update", false, "rewrite the files that are generated from the command table")

// keepCurrent fails if a generated file, named from the top of the repository, is not as wanted.
func keepCurrent(t *testing.T, name, want string) {
	t.Helper()
	file := "../../../" + name
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	written, _ := os.ReadFile(file)
	if string(written) != want {
		t.Errorf("%s is behind the Go source; run go test ./core/front/cli -update", name)
	}
}

func TestTheManualIsTheTable(t *testing.T) {
	keepCurrent(t, "docs/commands.md", reference())
}

// reference is the command table as the Markdown of docs/commands.md.
func reference() string {
	var out strings.Builder
	out.WriteString("# Commands\n\n<!-- Generated from the command table: go test ./core/front/cli -update -->\n\n" +
		"`pocketto <command> --help` prints the same. [The command line](cli.md) covers what all commands share.\n")
	for _, g := range api.Commands {
		fmt.Fprintf(&out, "\n## %s\n", g.Title)
		for _, c := range g.Commands {
			fmt.Fprintf(&out, "\n### %s\n\n`%s`\n\n%s. %s\n", c.Name(), c.Usage(), c.Summary(), c.Description())
			if len(c.Flags()) > 0 {
				out.WriteString("\n| Flag | Effect |\n|---|---|\n")
			}
			for _, f := range c.Flags() {
				fmt.Fprintf(&out, "| `%s` | %s |\n", f.Spelled(), f.About())
			}
			fmt.Fprintf(&out, "\n```sh\npocketto %s\n```\n", strings.Join(c.Examples(), "\npocketto "))
		}
	}
	return out.String()
}
