package snapshot

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
)

// Ledger is a plan as its log and its index have it.
type Ledger struct {
	*Location
	Log   *execlog.Log  // nil before the plan starts
	Index *layout.Index // nil when the plan was never structured
	Spec  Spec
	// Dependencies are those of each task, as the index or the plan has them.
	Dependencies map[string][]plan.Reference

	heights map[*execlog.Task]int
}

// Depends lists what a task waits for. pocketto-pi's logs leave out some or
// all of it, so the index counts too.
func (s *Ledger) Depends(task *execlog.Task) []*execlog.Task {
	ids := task.Depends()
	for _, reference := range s.Dependencies[task.ID] {
		ids = append(ids, reference.ID)
	}
	var tasks []*execlog.Task
	seen := map[*execlog.Task]bool{task: true, nil: true}
	for _, id := range ids {
		if dependency := s.Log.Task(id); !seen[dependency] {
			seen[dependency] = true
			tasks = append(tasks, dependency)
		}
	}
	return tasks
}

// FindTask resolves a task argument.
func (s *Ledger) FindTask(id string) (*execlog.Task, error) {
	if task := s.Log.Task(id); task != nil {
		return task, nil
	}
	return nil, diag.Fail("UNKNOWN_TASK", "%s is not a task of this plan", diag.Quoted(id)).
		Remedy("name one of: %s", diag.Some(execlog.IDs(s.Log.Tasks)))
}

// PhaseNamed is the phase that an argument such as phase-2 names in place of a task, or nil.
func (s *Ledger) PhaseNamed(name string) *execlog.Phase {
	for _, phase := range s.Log.Phases {
		if strings.EqualFold(name, phase.Key()) {
			return phase
		}
	}
	return s.Log.FindPhase(name)
}

// UpdateCommand is the `log update` command for a phase.
func (s *Ledger) UpdateCommand(phase *execlog.Phase, args ...string) []string {
	return append([]string{"log", "update", s.Arg(), phase.File()}, args...)
}

// Spec is where a plan's spec, and so its journal, is.
type Spec struct {
	File       string
	Dir        string        // empty when the path does not resolve
	Unresolved *diag.Finding // a warning that says why
}

// Feature is the plan's title.
func (s *Ledger) Feature() string {
	if s.Index != nil && s.Index.Feature != "" {
		return s.Index.Feature
	}
	return s.ID()
}
