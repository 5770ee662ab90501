package plans

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFlows(t *testing.T) {
	for _, c := range []struct {
		want        string // the flow, or the refusal's code
		annotations []string
	}{
		{"T1→T2,T3(PARALLEL)→T4", levels(1, 2, 1)},
		{"T1→T2,T3(PARALLEL)", []string{"[prereq]", "[depends: T1]", "[parallel: T2]"}},
		{"T2→T1", []string{"[depends: T2]", "[prereq]"}},
		{"T1,T2(PARALLEL)", []string{"[prereq]", "[prereq] [parallel: T1]"}},
		{"T1→T2", []string{"[prereq]", "[prereq] [depends: T1]"}},
		{"T1,T2(PARALLEL)", []string{"[parallel: T2]", "[parallel: T1]"}},
		{"T1→T2,T3,T4(PARALLEL)", []string{"[prereq]", "[depends: T1]", "[depends: T1]", "[parallel: T2, T3]"}},
		{"T4→T1,T2,T3(PARALLEL)", []string{"[parallel: T2]", "[parallel: T3]", "[depends: T4]", "[prereq]"}},
		{"DEPENDENCY_ORDER", []string{"[prereq]", "[depends: T1] [parallel: T1]"}},
		{"CYCLE_DETECTED", []string{"[depends: T1]"}},
		{"CYCLE_DETECTED", []string{"[depends: T2]", "[depends: T1]"}},
		{"UNKNOWN_TASK_REF", []string{"[parallel: T2]"}},
	} {
		result := drafted(t, planOf(c.annotations...)).dryRun()
		equal(t, result.Data.Text("executionFlow")+result.Code, c.want)
	}
}

func TestPhases(t *testing.T) {
	seamless := chain(10)
	seamless[6] = "[depends: T6, T1]"
	for _, c := range []struct {
		annotations []string
		sizes       string
	}{
		{chain(6), "6"}, {chain(7), "3 4"}, {chain(8), "3 5"}, {chain(9), "3 3 3"}, {chain(10), "3 3 4"}, {seamless, "3 4 3"},
		{levels(7), "4 3"}, {levels(8), "5 3"}, {levels(9), "6 3"}, {levels(13), "6 4 3"}, {levels(14), "6 5 3"},
		{levels(1, 2, 1, 2, 1), "3 4"}, {levels(3, 1, 3), "3 4"}, {levels(4, 4), "4 4"}, {levels(1, 6), "4 3"}, {levels(6, 1), "3 4"},
		{levels(1, 6, 1), "3 5"}, {levels(1, 7, 1), "5 4"}, {levels(1, 12, 1), "3 4 3 4"},
		{levels(1, 6, 3), "4 3 3"}, {levels(2, 5, 3), "4 3 3"},
	} {
		data := drafted(t, planOf(c.annotations...)).dryRun().Data
		var sizes []string
		next := 1
		for _, phase := range data.Children("phases") {
			equal(t, phase.Text("name"), fmt.Sprint("Step ", next))
			for _, id := range phase.Texts("tasks") {
				equal(t, id, fmt.Sprint("T", next))
				next++
			}
			sizes = append(sizes, fmt.Sprint(len(phase.Texts("tasks"))))
		}
		equal(t, strings.Join(sizes, " "), c.sizes)
		equal(t, data.Text("action") == "single", len(c.annotations) < 7)
	}
	backwards := planOf("[depends: T7]", "[depends: T1]", "[depends: T2]", "[prereq]", "[depends: T4]", "[depends: T4]", "[depends: T5, T6]")
	equal(t, phasesOf(drafted(t, backwards).dryRun().Data), "T4,T5,T6 T7,T1,T2,T3")
}

func TestASinglePhaseIsInExecutionOrderAndKeepsItsDependencies(t *testing.T) {
	f := started(t, "[depends: T2]", "[prereq]", "[depends: T2] [depends: T1]", "[parallel: T1]")
	tasks := f.log().Children("phases")[0].Children("tasks")
	equal(t, column(tasks, "id"), "T2 T1 T4 T3")
	equal(t, column(tasks, "depends"), "null T2 T2 T2, T1")
	index := f.Read(indexFile)
	equal(t, strings.Index(index, "| T2 |") < strings.Index(index, "| T1 |"), true)
	contains(t, f.Read(layoutDir+"tasks/T4-step-4.md"), "**Depends:** T2\n")
}

// graph is a valid plan's tasks, by number from 0.
type graph struct {
	annotations []string
	depends     [][]int
	level       []int
}

// drawGraph puts each task on a level, by a dependency on the level before or by [parallel:].
func drawGraph(t *rapid.T, widths []int) graph {
	count := 0
	for _, width := range widths {
		count += width
	}
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	numbers = rapid.Permutation(numbers).Draw(t, "numbering")
	g := graph{make([]string, count), make([][]int, count), make([]int, count)}
	previous, start := 0, 0
	for level, width := range widths {
		for i, task := range numbers[start : start+width] {
			g.level[task] = level
			if i > 0 && rapid.IntRange(0, 4).Draw(t, "parallel") == 4 {
				g.annotations[task] = fmt.Sprintf("[parallel: T%d]", numbers[start+i-1]+1)
			} else if level == 0 {
				g.annotations[task] = "[prereq]"
			} else {
				g.depends[task] = append(g.depends[task], rapid.SampledFrom(numbers[previous:start]).Draw(t, "needs"))
			}
			if level > 0 {
				g.depends[task] = append(g.depends[task], rapid.SliceOfN(rapid.SampledFrom(numbers[:start]), 0, 2).Draw(t, "also")...)
			}
			for _, dependency := range g.depends[task] {
				g.annotations[task] += fmt.Sprintf("[depends: T%d]", dependency+1)
			}
		}
		previous, start = start, start+width
	}
	return g
}

func TestPropertyEveryValidGraphSplitsIntoLegalPhasesInDependencyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := drafted(t, "")
		// A graph costs far less than a check of the other properties.
		for range 20 {
			g := drawGraph(t, rapid.SliceOfN(rapid.IntRange(1, 14), 1, 8).Draw(t, "widths"))
			f.Write(planFile, planOf(g.annotations...))
			data := f.Must("structure", planFile, "--dry-run")
			var order []string
			for _, phase := range data.Children("phases") {
				ids := phase.Texts("tasks")
				if len(ids) > 6 || len(ids) < 3 && len(ids) != len(g.level) {
					t.Fatalf("a phase has %d tasks: %s", len(ids), phasesOf(data))
				}
				order = append(order, ids...)
			}
			equal(t, len(order), len(g.level))
			equal(t, data.Int("phaseCount") == 1, len(order) <= 6)
			for task, dependencies := range g.depends {
				id := fmt.Sprint("T", task+1)
				equal(t, slices.Contains(data.Child("depthTable").Texts(fmt.Sprint(g.level[task])), id), true)
				equal(t, slices.Contains(order, id), true)
				for _, dependency := range dependencies {
					if slices.Index(order, fmt.Sprint("T", dependency+1)) >= slices.Index(order, id) {
						t.Fatalf("%s precedes its dependency T%d: %s", id, dependency+1, phasesOf(data))
					}
				}
			}
		}
	})
}
