package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/testbed"
)

// shownCommand is a command of a page, and a pattern for the lines shown below it.
type shownCommand struct{ command, output string }

func shownCommands(page string) []shownCommand {
	var shown []shownCommand
	for _, block := range strings.Split(page, "```console\n")[1:] {
		block, _, _ = strings.Cut(block, "```")
		for line := range strings.Lines(block) {
			if command, found := strings.CutPrefix(line, "$ "); found {
				shown = append(shown, shownCommand{command, "(?m)"})
			} else {
				shown[len(shown)-1].output += `^` + strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + `(?:.*\n)*?`
			}
		}
	}
	return shown
}

func TestTheWalkthroughDoesWhatItShows(t *testing.T) {
	t.Parallel()
	buildGoHost(t)
	page, err := os.ReadFile(filepath.Join(root, "docs", "walkthrough.md"))
	check(t, err)
	const separator = "-- done --\n"
	shown, script := shownCommands(string(page)), ""
	for _, step := range shown {
		script += strings.TrimSpace(step.command) + " || exit\necho " + separator
	}
	shell := exec.Command("sh", "-c", script)
	shell.Dir = root
	shell.Env = append(native.New(t).Env, testbed.CacheSetting(), "PATH="+filepath.Dir(hostProgram("go"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	all, err := shell.CombinedOutput()
	outputs := strings.Split(string(all), separator)
	if err != nil || len(shown) == 0 {
		t.Fatalf("command %d of %d: %v\n%s", len(outputs), len(shown), err, outputs[len(outputs)-1])
	}
	for i, step := range shown {
		if !regexp.MustCompile(step.output).MatchString(outputs[i]) {
			t.Errorf("$ %sdoes not print what the page shows, but:\n%s", step.command, outputs[i])
		}
	}
}
