package schedule

import (
	"slices"
	"sort"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/format/plan"
)

// Of several errors, the earliest here names the refusal.
var precedence = []string{
	"LIMIT_EXCEEDED", "DUPLICATE_TASK_ID", "NO_TASKS", "BAD_TASK_HEADING",
	"UNKNOWN_TASK_REF", "CYCLE_DETECTED", "DEPENDENCY_ORDER",
}

// Read parses and schedules a plan, reporting every problem in one run. With
// strict, a missing packet field or an unfilled template is an error. The schedule is nil if the graph is unsound.
func Read(source *store.Source, strict bool) (*plan.Plan, *Schedule, diag.List) {
	p, findings := plan.Parse(source)
	var s *Schedule
	if p != nil && len(p.Tasks) > 0 {
		var graph diag.List
		s, graph = New(p.Tasks, p.Refused)
		findings = append(append(findings, graph...), p.Review()...)
		var incomplete diag.List
		for _, task := range p.Tasks {
			incomplete.Add(task.Incomplete())
		}
		for _, finding := range append(incomplete, p.Unfilled()...) {
			finding.Warning = !strict
			findings.Add(finding)
		}
	}
	rank := func(i int) uint { return uint(slices.Index(precedence, findings[i].Code)) }
	sort.SliceStable(findings, func(a, b int) bool { return rank(a) < rank(b) })
	return p, s, findings
}
