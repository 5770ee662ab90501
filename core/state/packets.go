package state

import (
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/plan"
	"pocketto/core/store"
	"pocketto/core/world"
)

// packets caches what is read of the plan's text.
type packets struct {
	parsed   map[string]*plan.Plan // by file
	declares map[string][]string   // by task
	mapped   map[string][]plan.File
}

// Packet reads a task's packet from its file or, in a plan with no layout, from its phase's.
func (s *Snapshot) Packet(task *execlog.Task) (*plan.Task, error) {
	file := task.Text("file")
	if file == "" && s.Index != nil {
		for _, row := range s.Index.Rows {
			if row.ID == task.ID {
				file = row.File
			}
		}
	}
	if file == "" {
		file = task.Phase.File()
	}
	if s.parsed[file] == nil {
		source, err := store.Read(s.W, s.Path(file), "PLAN_NOT_UTF8")
		if err != nil {
			return nil, err
		}
		if source != nil {
			parse := plan.ParseTasks
			if s.Index == nil && !strings.HasPrefix(file, "execution-plan-phase-") {
				parse = plan.Parse
			}
			s.parsed[file], _ = parse(source)
		}
	}
	if p := s.parsed[file]; p != nil && p.Task(task.ID) != nil {
		return p.Task(task.ID), nil
	}
	return nil, diag.Fail("LAYOUT_OUT_OF_DATE", "the packet of %s is not here", task.ID).In(s.Path(file)).Remedy("run `structure --amend` on the plan")
}

// CurrentPacket is Packet, refused when the plan has changed since it was generated.
func (s *Snapshot) CurrentPacket(task *execlog.Task) (*plan.Task, error) {
	if stale, err := s.Stale(); stale != nil || err != nil {
		return nil, refusalOr(stale, err)
	}
	return s.Packet(task)
}

// Declared lists, from the repository's top, the paths that a task says it
// will write. They only guide, so what cannot be read declares nothing.
func (s *Snapshot) Declared(task *execlog.Task) []string {
	if paths, known := s.declares[task.ID]; known {
		return paths
	}
	if s.mapped == nil {
		s.mapped = map[string][]plan.File{}
		if source, _ := s.Source(); source != nil {
			s.mapped = plan.MappedFiles(source)
		}
	}
	files := s.mapped[task.ID]
	if packet, _ := s.Packet(task); packet != nil {
		files = append(packet.Files(), files...)
	}
	var paths []string
	for _, file := range files {
		if path := s.FromTop(world.Join(s.Home, file.Path)); path != "" && !s.isRecord(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	s.declares[task.ID] = slices.Compact(paths)
	return s.declares[task.ID]
}

// Declares reports whether any of the declared paths takes in a file.
func Declares(declared []string, file string) bool {
	return slices.ContainsFunc(declared, func(path string) bool { return plan.Covers(path, file) })
}

// Manual reports whether a task is the user's own work.
func (s *Snapshot) Manual(task *execlog.Task) bool {
	packet, _ := s.Packet(task)
	return packet != nil && packet.Manual
}

// Feature is the plan's title.
func (s *Snapshot) Feature() string {
	if s.Index != nil && s.Index.Feature != "" {
		return s.Index.Feature
	}
	return s.ID()
}

// Stale refuses a layout that is behind its plan. A plan with no layout is
// stale when it has tasks that the log lacks.
func (s *Snapshot) Stale() (*diag.Finding, error) {
	source, err := s.Source()
	if s.Index != nil {
		if err != nil {
			return nil, err
		}
		return s.OutOfDate(source)
	}
	for id := range s.declared {
		if s.Log.Task(id) == nil && source != nil {
			return diag.Fail("LAYOUT_OUT_OF_DATE", "the plan has tasks that its log lacks").In(source.Path).
				Remedy("%s", s.Command("structure", s.W.Show(source.Path), "--amend")), nil
		}
	}
	return nil, nil
}
