package guard

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
)

var update = flag.Bool("update", false, "rewrite claude-plugin/cues.json")

// cues is a JavaScript pattern that matches every script about which the guard may have
// something to say. The plugin loads the module for no other; conformance/guard holds it to that.
func cues() string {
	words := strings.Fields(strings.Join([]string{
		writers, rewriters, editors, removers, sweepers, copiers, movers, interpreters, "dd find pocketto for eval",
		rewritesAlways, rewritesWithW, rewritesWithI, rewritesWithA, rewritingOptions, rewritingTasks,
		fetchers, rewritingGo, snapshotRunners, snapshotOptions,
	}, " "))
	return strings.Join([]string{
		"(?<![a-z])(" + strings.Join(words, "|") + ")(?![a-z])",
		"(?<![a-z])git(?![a-z])(?! (" + strings.Join(readingGit, "|") + ")( |$))",
		"pi-extension",
		">(?!&[12]( |$)| ?/dev/null( |$))",
		"[$`{(<]",
		"^.{200}", // long enough to nest too deeply
	}, "|")
}

func TestThePluginHasTheGuardsCues(t *testing.T) {
	const file = "../../../claude-plugin/cues.json"
	want := jsondoc.Pretty(jsondoc.New("pattern", cues()))
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(file); string(got) != want {
		t.Error("claude-plugin/cues.json is behind the guard's tables; run go test ./core/agent/guard -update")
	}
}
