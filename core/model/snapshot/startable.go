package snapshot

import (
	"slices"
	"sort"

	"pocketto/core/format/execlog"
)

// Startable lists a phase's unfinished tasks that wait for nothing, critical path first.
func (s *Ledger) Startable(phase *execlog.Phase) []*execlog.Task {
	tasks := slices.DeleteFunc(phase.Unfinished(), func(task *execlog.Task) bool {
		waits := slices.ContainsFunc(s.Depends(task), func(d *execlog.Task) bool { return !d.IsDone() })
		return waits || task.Status() == execlog.Blocked
	})
	heights := s.Heights()
	sort.SliceStable(tasks, func(a, b int) bool { return heights[tasks[a]] > heights[tasks[b]] })
	return tasks
}

// Heights gives each task the length of the longest chain of unfinished tasks that starts with it.
func (s *Ledger) Heights() map[*execlog.Task]int {
	if s.heights == nil {
		s.heights = Heights(s.Log.Tasks, s.Depends)
	}
	return s.heights
}

// Heights works that out for any tasks.
func Heights(tasks []*execlog.Task, depends func(*execlog.Task) []*execlog.Task) map[*execlog.Task]int {
	heights, dependents := map[*execlog.Task]int{}, map[*execlog.Task]int{}
	for _, task := range tasks {
		for _, dependency := range depends(task) {
			dependents[dependency]++
		}
	}
	// A task is free once all that depend on it have their heights.
	free := slices.DeleteFunc(slices.Clone(tasks), func(task *execlog.Task) bool { return dependents[task] > 0 })
	for len(free) > 0 {
		task := free[0]
		free = free[1:]
		if !task.IsDone() {
			heights[task]++
		}
		for _, dependency := range depends(task) {
			heights[dependency] = max(heights[dependency], heights[task])
			dependents[dependency]--
			if dependents[dependency] == 0 {
				free = append(free, dependency)
			}
		}
	}
	return heights
}
