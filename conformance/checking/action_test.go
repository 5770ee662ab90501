package checking

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rhysd/actionlint"
	"go.yaml.in/yaml/v4"

	"pocketto/conformance/testbed"
)

type action struct {
	Runs struct{ Steps []map[string]any }
}

func readAction(t *testing.T) (raw string, parsed action) {
	t.Helper()
	content, err := os.ReadFile("../../action.yml")
	must(t, err)
	must(t, yaml.Unmarshal(content, &parsed))
	return string(content), parsed
}

// actionlint reads an action's metadata through a workflow that uses it, and its steps only as a workflow's own.
func TestTheActionIsCleanUnderActionlint(t *testing.T) {
	testbed.Need(t, "shellcheck") // without it, actionlint passes over the scripts in silence
	raw, parsed := readAction(t)
	steps, err := yaml.Marshal(parsed.Runs.Steps)
	must(t, err)
	p := example(t)
	p.Write("action.yml", raw)
	lint := func(with string) []*actionlint.Error {
		p.Write(".github/workflows/check.yml", "on:\n  workflow_call:\n    inputs:\n      paths: {type: string}\n      disable: {type: string}\n"+
			"jobs:\n  check:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: ./\n        with: {"+with+"}\n      "+
			strings.ReplaceAll(string(steps), "\n", "\n      "))
		linter, err := actionlint.NewLinter(io.Discard, &actionlint.LinterOptions{WorkingDir: p.Dir, Shellcheck: "shellcheck"})
		must(t, err)
		problems, err := linter.LintRepository(p.Dir)
		must(t, err)
		return problems
	}
	if problems := lint("paths: docs, disable: summary"); len(problems) > 0 {
		t.Error(problems)
	}
	if len(lint("unknown: input")) == 0 {
		t.Error("actionlint did not read the action")
	}
}

func TestTheActionAnnotatesAndSummarises(t *testing.T) {
	testbed.Long(t)
	_, parsed := readAction(t)
	root, err := filepath.Abs("../..")
	must(t, err)
	p, _ := running(t, "T4")
	must(t, os.Remove(p.Path(files["verdict"])))
	temp := t.TempDir()
	summary := filepath.Join(temp, "summary.md")
	run := func(step map[string]any, disable string) (string, error) {
		command := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"].(string))
		command.Dir, command.Env = p.Dir, append(os.Environ(),
			"GITHUB_ACTION_PATH="+root, "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+summary, testbed.CacheSetting(),
			"CHECK_PATHS=docs/pocket/plans\ndocs/pocket/spec\n", "CHECK_DISABLE="+disable)
		output, err := command.CombinedOutput()
		return string(output), err
	}
	if output, err := run(parsed.Runs.Steps[1], ""); err != nil {
		t.Fatal(output)
	}
	output, err := run(parsed.Runs.Steps[2], "")
	if err == nil || !strings.Contains(output, "::error file="+files["verdict"]+",title=verdict::T4 has no verdict") || !strings.Contains(output, "Skipped verdict-stale") {
		t.Errorf("the step ended with %v and printed:\n%s", err, output)
	}
	if written := p.Read(summary); !strings.Contains(written, "| executing | 4 of 8 |") || !strings.Contains(written, "```mermaid\nflowchart") {
		t.Errorf("the summary is:\n%s", written)
	}
	if output, err := run(parsed.Runs.Steps[2], "verdict"); err != nil {
		t.Errorf("with the rule off: %s", output)
	}
}
