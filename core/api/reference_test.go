package api

import (
	goflag "flag"
	"os"
	"strings"
	"testing"

	"pocketto/core/base/world"
)

var update = goflag.Bool("update", false, "rewrite docs/commands.md")

func TestTheManualIsTheTable(t *testing.T) {
	const page = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(page, []byte(Reference()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if written, _ := os.ReadFile(page); string(written) != Reference() {
		t.Error("docs/commands.md is behind the command table; run go test ./core/api -update")
	}
}

// words splits a command line in which only double quotes group.
func words(line string) []string {
	var args []string
	for i, part := range strings.Split(line, `"`) {
		if i%2 == 1 {
			args = append(args, part)
		} else {
			args = append(args, strings.Fields(part)...)
		}
	}
	return args
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range commands {
		if len(command.examples) == 0 || (command.decision == nil) != (command.asks == "") {
			t.Errorf("%s lacks an example, or its help does not match its decision", command.name)
		}
		for _, example := range command.examples {
			c := &call{World: &world.World{Args: words(example), Sandbox: true}}
			if err := c.parse(); err != nil {
				t.Fatalf("%s: %v", example, err)
			}
			if found, err := c.find(); found != command {
				t.Fatalf("%s is not a use of %s: %v", example, command.name, err)
			}
			if err := c.check(command); err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}
