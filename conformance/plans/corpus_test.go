package plans

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
)

// Other people's plans and logs, which lie beside the repository and not in it.
const corpus = "../../../shared/corpus/"

func needCorpus(t *testing.T) {
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("the corpus of real plans is not at ../shared/corpus, seen from the repository's root")
	}
}

func TestCorpusPlansAndLogs(t *testing.T) {
	needCorpus(t)
	flow := func(want string) func(*testing.T, native.Result) {
		return func(t *testing.T, result native.Result) { equal(t, result.Data.Text("executionFlow"), want) }
	}
	otherShape := func(t *testing.T, result native.Result) {
		equal(t, result.Code, "NO_TASKS")
		contains(t, withRule(t, result, "packets-section")[0].Text("fix"), "## Pocket Packets")
		contains(t, withRule(t, result, "plan-title")[0].Text("fix"), "# EXECUTION PLAN — ")
	}
	for name, check := range map[string]func(*testing.T, native.Result){
		"2026-05-13-configurable-max-chars":   flow("T1→T2,T3(PARALLEL)"),
		"2026-06-16-admin-menu-match-visitor": flow("T1→T2→T3,T4(PARALLEL)"),
		"2026-06-15-admin-dashboard-enhancement": func(t *testing.T, result native.Result) {
			equal(t, phasesOf(result.Data), "T1,T4,T6 T2,T3,T5,T8,T7")
		},
		"2026-06-15-mie-ayam-lariska-web-app": func(t *testing.T, result native.Result) {
			equal(t, result.Code, "UNKNOWN_TASK_REF")
			unknown, packets := withRule(t, result, "unknown-task-ref"), withRule(t, result, "not-a-task")
			equal(t, len(unknown), 2)
			equal(t, strings.Count(column(unknown, "source"), "[depends: all Phase"), 2)
			equal(t, len(packets), 4)
			equal(t, strings.Count(column(packets, "message"), "packet of Task 10"), 4)
		},
		"2026-06-15-paket-rekomendasi-redesign":        otherShape,
		"2026-06-18-web-app-comprehensive-improvement": otherShape,
		"2026-06-16-web-app-performance-ux-review":     otherShape,
		"2026-06-19-phase2-improvements":               otherShape,
		"2026-07-13-linkedin-mcp-server":               func(t *testing.T, result native.Result) { equal(t, result.Code, "NO_TASKS") },
	} {
		t.Run(name, func(t *testing.T) {
			f := fixture{native.New(t), t}
			equal(t, os.CopyFS(f.Path(dir), os.DirFS(corpus+name)), nil)
			log, hasLog := f.files()[logFile]
			if hasLog {
				f.remove(logFile)
			}
			result := f.dryRun()
			check(t, result)
			if !hasLog {
				return
			}
			f.Write(logFile, log)
			f.Init()
			phase := f.log().Children("phases")[0].Text("file")
			for _, args := range [][]string{
				{"log", "init", dir}, {"log", "close", dir}, update(phase, "REVIEW"), update(phase, "BLOCKED", "--task", "T1"), update(phase, "--correction", "HEAD"),
			} {
				f.unchanged("PIPELINE_TOO_OLD", args...)
			}
			if result.Code == "" {
				f.unchanged("PIPELINE_TOO_OLD", "structure", planFile)
			}
			f.unchanged("", "status", dir)
		})
	}
}

func TestCorpusGraphs(t *testing.T) {
	needCorpus(t)
	var graphs []struct {
		Annotations   map[string]string
		ExecutionFlow string
		Phases        [][]string
	}
	content, err := os.ReadFile(corpus + "graphs.json")
	equal(t, err, nil)
	equal(t, json.Unmarshal(content, &graphs), nil)
	equal(t, len(graphs), 6)
	for _, graph := range graphs {
		text := "# EXECUTION PLAN — Graph\n## Pocket Packets\n"
		for id, annotation := range graph.Annotations {
			text += fmt.Sprintf("### Task %s: Step %s\n", id[1:], annotation)
		}
		data := drafted(t, text).dryRun().Data
		equal(t, data.Text("executionFlow"), graph.ExecutionFlow)
		equal(t, data.Int("phaseCount"), len(graph.Phases))
		for i, phase := range data.Children("phases") {
			ids := phase.Texts("tasks")
			// Our single phase is by level, and theirs by document order.
			if len(graph.Phases) == 1 {
				slices.Sort(ids)
				slices.Sort(graph.Phases[0])
			}
			equal(t, strings.Join(ids, ","), strings.Join(graph.Phases[i], ","))
		}
	}
}
