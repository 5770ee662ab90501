// Package checking tests `check` on real files and git.
package checking

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/host"
)

const (
	planDir  = "docs/pocket/plans/2026-03-02-word-tally"
	specDir  = "docs/pocket/spec/2026-03-02-word-tally"
	planFile = planDir + "/execution-plan.md"
	specFile = specDir + "/word-tally.md"
	logFile  = planDir + "/log.json"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func copyOf(t *testing.T, dir string) *native.Project {
	t.Helper()
	p := native.New(t)
	must(t, os.CopyFS(p.Dir, os.DirFS(dir)))
	return p
}

func example(t *testing.T) *native.Project {
	t.Helper()
	p := copyOf(t, "../../testdata/example")
	p.Init()
	return p
}

// running is the example with the tasks up to last DONE, and each finished phase closed.
func running(t *testing.T, last string) (p *native.Project, commits map[string]string) {
	t.Helper()
	p = example(t)
	commits = map[string]string{"baseline": p.Git("rev-parse", "HEAD")}
	p.Must("approve", specFile)
	p.Must("structure", planFile)
	for _, phase := range p.Must("log", "init", planDir).Children("phases") {
		for _, task := range phase.Children("tasks") {
			id := task.Text("id")
			commits[id] = p.Commit(id+".txt", id)
			story.Tested(p, planDir, id, "HEAD")
			p.Pass(planDir, id)
			if p.Must("log", "update", planDir, phase.Text("file"), "DONE", "--task", id, "--sha", "HEAD"); id == last {
				return p, commits
			}
		}
		story.Tested(p, planDir, fmt.Sprint("phase-", phase.Int("order")), "HEAD")
		p.Pass(planDir, phase.Text("file"))
		p.Must("log", "update", planDir, phase.Text("file"), "REVIEW")
		p.Must("close", planDir)
	}
	return p, commits
}

func replace(t *testing.T, p *native.Project, file, old, replacement string) {
	t.Helper()
	content := p.Read(file)
	if !strings.Contains(content, old) {
		t.Fatalf("%s does not hold %q", file, old)
	}
	p.Write(file, strings.Replace(content, old, replacement, 1))
}

// found lists each finding as "severity rule", once, and holds the exit status to them.
func found(t *testing.T, p *native.Project, args ...string) []string {
	t.Helper()
	result := p.Run(append([]string{"check"}, args...)...)
	if result.Data == nil {
		t.Fatalf("check was refused: %s", result.Stdout)
	}
	var names []string
	for _, finding := range result.Data.Children("findings") {
		names = append(names, finding.Text("severity")+" "+finding.Text("rule"))
	}
	slices.Sort(names)
	if hasError := len(names) > 0 && strings.HasPrefix(names[0], "error"); hasError != (result.Status == 1) {
		t.Errorf("exit status %d with %v", result.Status, names)
	}
	return slices.Compact(names)
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

func text(p *native.Project, args ...string) string {
	return p.Call(host.Request{Args: append([]string{"check"}, args...)}, nil).Stdout
}
