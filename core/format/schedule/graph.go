// Package schedule orders a plan's tasks: into levels, and those into phases.
package schedule

import (
	"slices"
	"sort"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/format/plan"
)

const maxDependencies = 100_000

// Schedule is a valid graph of tasks.
type Schedule struct {
	Levels [][]*plan.Task // by depth, each by task number
	// Depends is what each task waits for. One that only says [parallel:]
	// waits for what its partners do.
	Depends map[string][]string
}

// graph refers to tasks by their index.
type graph struct {
	tasks   []*plan.Task
	index   map[string]int
	depends [][]int
	group   []int // union-find over [parallel:]
}

// New checks the references and builds the levels. Refused names ids whose
// headings were reported already.
func New(tasks []*plan.Task, refused map[string]bool) (*Schedule, diag.List) {
	g := &graph{tasks: tasks, index: map[string]int{}, depends: make([][]int, len(tasks)), group: make([]int, len(tasks))}
	references := 0
	for i, task := range tasks {
		g.index[task.ID], g.group[i] = i, i
		references += len(task.Depends) + len(task.Parallel)
		if references > maxDependencies {
			return nil, tooManyDependencies(task)
		}
	}
	findings := g.link(refused)
	if _, cycles := depths(g.depends); cycles != nil {
		for _, cycle := range cycles {
			findings.Add(g.cycleFinding(cycle))
		}
		return nil, findings
	}
	depth, cycles := depths(g.groupEdges())
	for _, cycle := range cycles {
		findings.Add(g.orderFinding(cycle))
	}
	if findings != nil {
		return nil, findings
	}
	return g.schedule(depth)
}

func tooManyDependencies(task *plan.Task) diag.List {
	return diag.List{diag.Fail("LIMIT_EXCEEDED", "the plan has more than the limit of 100,000 dependencies").
		At(task.Place).
		Remedy("name only each task's direct dependencies")}
}

func (g *graph) link(refused map[string]bool) diag.List {
	var findings diag.List
	known := func(id string) bool { _, ok := g.index[id]; return ok || refused[id] }
	lookup := func(reference plan.Reference) (int, bool) {
		other, ok := g.index[reference.ID]
		if !ok && !refused[reference.ID] && len(findings) < plan.MaxTasks {
			findings.Add(reference.Unknown(known))
		}
		return other, ok
	}
	lastUse := make([]int, len(g.tasks))
	for i, task := range g.tasks {
		for _, reference := range task.Depends {
			if other, ok := lookup(reference); ok && lastUse[other] != i+1 {
				lastUse[other] = i + 1
				g.depends[i] = append(g.depends[i], other)
			}
		}
		for _, reference := range task.Parallel {
			if other, ok := lookup(reference); ok {
				g.group[g.leader(i)] = g.leader(other)
			}
		}
		if len(task.Parallel) == 1 && task.Parallel[0].ID == task.ID {
			findings.Add(diag.Fail("CYCLE_DETECTED", "%s is parallel to itself alone: %[1]s → %[1]s", task.ID).
				At(task.Parallel[0].Place).
				Remedy("name the other task"))
		}
	}
	return findings
}

func (g *graph) leader(task int) int {
	for g.group[task] != task {
		g.group[task] = g.group[g.group[task]]
		task = g.group[task]
	}
	return task
}

// groupEdges is the dependencies between parallel groups, by their leaders.
func (g *graph) groupEdges() [][]int {
	edges := make([][]int, len(g.tasks))
	for task, dependencies := range g.depends {
		for _, dependency := range dependencies {
			edges[g.leader(task)] = append(edges[g.leader(task)], g.leader(dependency))
		}
	}
	return edges
}

// depths gives each node one more than the deepest that it needs, or finds cycles.
func depths(needs [][]int) (depth []int, cycles [][]int) {
	depth = make([]int, len(needs))
	waiting := make([]int, len(needs))
	neededBy := make([][]int, len(needs))
	var free []int
	for node, list := range needs {
		waiting[node] = len(list)
		if len(list) == 0 {
			free = append(free, node)
		}
		for _, needed := range list {
			neededBy[needed] = append(neededBy[needed], node)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		for _, node := range neededBy[free[0]] {
			depth[node] = max(depth[node], depth[free[0]]+1)
			waiting[node]--
			if waiting[node] == 0 {
				free = append(free, node)
			}
		}
	}
	// What still waits does so on another that waits, so each walk ends in a cycle.
	visited := make([]bool, len(needs))
	for start := range needs {
		var walk []int
		node := start
		for waiting[node] > 0 && !visited[node] {
			visited[node], walk = true, append(walk, node)
			fresh := slices.IndexFunc(needs[node], func(n int) bool {
				return waiting[n] > 0 && (!visited[n] || slices.Contains(walk, n))
			})
			if fresh < 0 {
				walk = nil
				break
			}
			node = needs[node][fresh]
		}
		if at := slices.Index(walk, node); at >= 0 {
			cycles = append(cycles, walk[at:])
		}
	}
	return depth, cycles
}

func (g *graph) reference(task, dependency int) diag.Place {
	for _, reference := range g.tasks[task].Depends {
		if reference.ID == g.tasks[dependency].ID {
			return reference.Place
		}
	}
	return g.tasks[task].Place
}

func (g *graph) cycleFinding(cycle []int) *diag.Finding {
	finding := diag.Fail("CYCLE_DETECTED", "")
	var ids []string
	for i, task := range cycle {
		next := cycle[(i+1)%len(cycle)]
		ids = append(ids, g.tasks[task].ID)
		if i == 0 {
			finding.At(g.reference(task, next))
		} else if i <= 10 {
			finding.See(g.reference(task, next), g.tasks[task].ID+" depends on "+g.tasks[next].ID)
		}
	}
	finding.Message = "these tasks depend on each other: " + strings.Join(append(ids, ids[0]), " → ")
	return finding.Remedy("remove one of the dependencies")
}

// orderFinding explains a cycle that only the parallel groups close.
func (g *graph) orderFinding(cycle []int) *diag.Finding {
	finding := diag.Fail("DEPENDENCY_ORDER", "")
	var steps []string
	for i, group := range cycle[:min(len(cycle), 10)] {
		task, dependency := g.edge(group, cycle[(i+1)%len(cycle)])
		if i == 0 {
			finding.At(g.reference(task, dependency))
		}
		steps = append(steps, g.tasks[task].ID+" depends on "+g.tasks[dependency].ID)
	}
	finding.Message = "[parallel:] puts a task beside one that it must wait for: " + strings.Join(steps, ", ")
	return finding.Remedy("remove the [parallel:] group or the dependency")
}

func (g *graph) edge(from, to int) (task, dependency int) {
	for task, dependencies := range g.depends {
		if g.leader(task) == from {
			if at := slices.IndexFunc(dependencies, func(d int) bool { return g.leader(d) == to }); at >= 0 {
				return task, dependencies[at]
			}
		}
	}
	return from, to
}

func (g *graph) schedule(depth []int) (*Schedule, diag.List) {
	s := &Schedule{Depends: map[string][]string{}}
	shared := map[int][]string{}
	inGroup := map[[2]int]bool{}
	for i, task := range g.tasks {
		for len(s.Levels) <= depth[g.leader(i)] {
			s.Levels = append(s.Levels, nil)
		}
		s.Levels[depth[g.leader(i)]] = append(s.Levels[depth[g.leader(i)]], task)
		for _, dependency := range g.depends[i] {
			s.Depends[task.ID] = append(s.Depends[task.ID], g.tasks[dependency].ID)
			if key := [2]int{g.leader(i), dependency}; !inGroup[key] {
				inGroup[key] = true
				shared[key[0]] = append(shared[key[0]], g.tasks[dependency].ID)
			}
		}
	}
	total := 0
	for i, task := range g.tasks {
		if len(task.Depends) == 0 && !task.Prereq {
			s.Depends[task.ID] = shared[g.leader(i)]
		}
		total += len(s.Depends[task.ID])
		if total > maxDependencies {
			return nil, tooManyDependencies(task)
		}
	}
	for _, level := range s.Levels {
		sort.Slice(level, func(a, b int) bool { return level[a].Number < level[b].Number })
	}
	return s, nil
}

// Ordered is every task, level by level.
func (s *Schedule) Ordered() []*plan.Task { return slices.Concat(s.Levels...) }

// Flow is the levels on one line: T1→T2,T3(PARALLEL)→T4.
func (s *Schedule) Flow() string {
	steps := make([]string, len(s.Levels))
	for i, level := range s.Levels {
		steps[i] = strings.Join(IDs(level), ",")
		if len(level) > 1 {
			steps[i] += "(PARALLEL)"
		}
	}
	return strings.Join(steps, "→")
}

// IDs lists the tasks' ids.
func IDs(tasks []*plan.Task) []string {
	ids := make([]string, len(tasks))
	for i, task := range tasks {
		ids[i] = task.ID
	}
	return ids
}
