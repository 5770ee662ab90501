package schedule

import (
	"slices"

	"pocketto/core/format/plan"
)

// The size of a phase, once a plan has more than one.
const (
	MinPhase = 3
	MaxPhase = 6
)

// Phases cuts the tasks, in level order, into phases. The cuts are those of
// pocketto-pi wherever it accepts the plan.
func (s *Schedule) Phases() [][]*plan.Task { return s.PhasesWithout(nil) }

// PhasesWithout cuts the tasks that are not placed already.
func (s *Schedule) PhasesWithout(placed map[string]bool) [][]*plan.Task {
	var levels [][]*plan.Task
	for _, level := range s.Levels {
		level = slices.DeleteFunc(slices.Clone(level), func(t *plan.Task) bool { return placed[t.ID] })
		if len(level) > 0 {
			levels = append(levels, level)
		}
	}
	line := slices.Concat(levels...)
	if len(line) == 0 {
		return nil
	}
	if len(line) <= MaxPhase {
		return [][]*plan.Task{line}
	}
	var phases [][]*plan.Task
	for _, group := range rebalance(firstCut(levels)) {
		for _, size := range slice(group) {
			phases, line = append(phases, line[:size:size]), line[size:]
		}
	}
	return phases
}

// firstCut returns the sizes of groups that end where the graph has a seam.
func firstCut(levels [][]*plan.Task) []int {
	var sizes []int
	open := map[string]bool{}
	end := func() {
		if len(open) > 0 {
			sizes, open = append(sizes, len(open)), map[string]bool{}
		}
	}
	for i, level := range levels {
		if len(level) > MaxPhase {
			end()
			sizes = append(sizes, slice(len(level))...)
			continue
		}
		if len(open) >= MinPhase && len(open)+len(level) > MaxPhase {
			end()
		}
		for _, task := range level {
			open[task.ID] = true
		}
		if i == len(levels)-1 {
			return append(sizes, slice(len(open))...)
		}
		if len(open) >= MaxPhase || len(open) >= MinPhase && needsOnly(levels[i+1], open) {
			end()
		}
	}
	return sizes
}

func needsOnly(level []*plan.Task, group map[string]bool) bool {
	for _, task := range level {
		for _, dependency := range task.Depends {
			if !group[dependency.ID] {
				return false
			}
		}
	}
	return true
}

// slice takes full phases from the front, leaving no fewer than the minimum.
func slice(count int) []int {
	var sizes []int
	for count > MaxPhase {
		size := min(MaxPhase, count-MinPhase)
		sizes, count = append(sizes, size), count-size
	}
	return append(sizes, count)
}

// rebalance merges each group that is too small with a neighbour, or pools the two and cuts anew.
func rebalance(sizes []int) []int {
	for i := 0; i < len(sizes); i++ {
		if sizes[i] >= MinPhase {
			continue
		}
		fitsBefore := i > 0 && sizes[i-1]+sizes[i] <= MaxPhase
		fitsAfter := i+1 < len(sizes) && sizes[i]+sizes[i+1] <= MaxPhase
		if fitsBefore || i > 0 && !fitsAfter {
			i--
		}
		pool := sizes[i] + sizes[i+1]
		if pool <= MaxPhase {
			sizes[i] = pool
			sizes = slices.Delete(sizes, i+1, i+2)
			i--
		} else {
			sizes[i] = max(MinPhase, pool-MaxPhase)
			sizes[i+1] = pool - sizes[i]
		}
	}
	return sizes
}
