package guard

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
)

func event(p *native.Project, tool string, input ...any) *jsondoc.Object {
	return jsondoc.New("hook_event_name", "PreToolUse", "cwd", p.Dir, "tool_name", tool, "tool_input",
		jsondoc.New(input...))
}

// reachTheCore fails for each event that the plugin's prefilter would keep from the guard.
func reachTheCore(t *testing.T, events []*jsondoc.Object) {
	t.Helper()
	node := exec.Command("node", "-e", `
		const { mayConcernUs } = require("../../claude-plugin/concern.cjs");
		for (const event of JSON.parse(require("node:fs").readFileSync(0, "utf8")))
			if (!mayConcernUs(event)) console.log(JSON.stringify(event.tool_input));`)
	node.Stdin = strings.NewReader(jsondoc.Compact(events))
	if hidden, err := node.CombinedOutput(); err != nil || len(hidden) > 0 {
		t.Errorf("the prefilter hides these (%v):\n%s", err, hidden)
	}
}

// The scripts start above the project and spell none of Pocketto's names, so only what they run can give them away.
func TestThePrefilterHidesNothingThatTheGuardStops(t *testing.T) {
	p := learning(t).In("..")
	programs := strings.Split(`rm -r|r\m -r|'r'm -R|/bin/rm|RM.exe -r|unlink|mv|cp x|tee|sed -i x|find|cat|ls|npx rimraf|`+
		`git rm -r|git clean -fd|git stash|git status|git diff|git commit|git ci|gofmt -w|prettier --write|eslint --fix|black|`+
		`npm run lint:fix|npm test|cargo fmt|make format|python3.12 -m black|echo >|echo >&|echo 2>&1 >>|dd of=a.c|patch`, "|")
	var stopped []*jsondoc.Object
	rapid.Check(t, func(t *rapid.T) {
		pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
		script := pick("place", "cd work; ", "cd work && sudo ", "env -C work ", "cd work\nls | xargs ") +
			pick("program", programs...) + " " + pick("operand", "docs", "d*", "docs/*/plans/*/*.json", "tally.sh",
			"A*.md", ".") +
			pick("end", "", " elsewhere", " -delete", " 2>&1", " >/dev/null")
		if action(p, "", "bash", "command", script) != "allow" {
			stopped = append(stopped, event(p, "Bash", "command", script))
		}
	})
	if len(stopped) < 50 {
		t.Errorf("only %d scripts were stopped", len(stopped))
	}
	reachTheCore(t, stopped)
}
