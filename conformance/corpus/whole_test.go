package corpus

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/host"
)

func (c corpus) testCheck(t *testing.T) {
	p := copied(t, c.dir, ".")
	for name, want := range c.folders {
		result := p.Run("check", name)
		equal(t, name+": the refusal", result.Code, "")
		equal(t, name+": the exit status", result.Status, min(1, len(want.errors)))
		var rules []string
		for _, finding := range result.Data.Children("findings") {
			if finding.Text("severity") != "warning" {
				rules = append(rules, finding.Text("rule"))
			}
		}
		slices.Sort(rules)
		equal(t, name+": the errors", fmt.Sprint(slices.Compact(rules)), fmt.Sprint(want.errors))
	}
	findings := p.Must("check").Children("findings")
	requireEachHolds(t, texts(findings, "baseline-commit", "message"), 1, c.atBaseline)
	requireEachHolds(t, texts(findings, "baseline-commit", "source"), 1, "done_sha")
	equal(t, "shared commits", len(texts(findings, "shared-commit", "message")), c.sharedCommits)
}

func (c corpus) testStatus(t *testing.T) {
	p := copied(t, c.dir, plansDir)
	p.Init()
	for name, want := range c.folders {
		if want.noLog {
			continue
		}
		plan := p.Must("status", plansDir+"/"+name).Children("plans")[0]
		stage, phases := plan.Text("stage"), len(plan.List("phases"))
		isOver := stage == "closed" || stage == "old-pipeline"
		if plan.Bool("active") || !isOver || phases == 0 {
			t.Errorf("%s is %s, with %d phases", name, stage, phases)
		}
	}
	brief := p.Call(host.Request{Args: []string{"status", "--brief"}}, nil).Stdout
	if !strings.Contains(brief, "No Pocketto plan is active") {
		t.Errorf("status --brief says %s", brief)
	}
}

func (c corpus) testGraphs(t *testing.T) {
	var graphs []struct {
		Annotations   map[string]string
		ExecutionFlow string
		Phases        [][]string
	}
	content, err := os.ReadFile(filepath.Join(c.dir, "graphs.json"))
	story.Check(t, err)
	story.Check(t, json.Unmarshal(content, &graphs))
	equal(t, "graphs", len(graphs), c.graphs)
	for _, graph := range graphs {
		text := "# EXECUTION PLAN — Graph\n## Pocket Packets\n"
		for id, annotation := range graph.Annotations {
			text += fmt.Sprintf("### Task %s: Step %s\n", id[1:], annotation)
		}
		p := native.New(t)
		p.Write(planFile, text)
		data := p.Must("structure", planFile, "--dry-run")
		equal(t, "the flow", data.Text("executionFlow"), graph.ExecutionFlow)
		equal(t, "the number of phases", data.Int("phaseCount"), len(graph.Phases))
		var phases [][]string
		for _, phase := range data.Children("phases") {
			phases = append(phases, phase.Texts("tasks"))
		}
		// Our single phase is by level, and pocketto-pi's by document order.
		if len(phases) == 1 {
			slices.Sort(phases[0])
			slices.Sort(graph.Phases[0])
		}
		equal(t, "the phases", fmt.Sprint(phases), fmt.Sprint(graph.Phases))
	}
}
