package snapshot

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
)

// Texts is what people wrote of a plan, as read. A snapshot parses a file when it is first asked about.
type Texts struct {
	Plan    *store.Source         // nil when it cannot be read
	Packets map[string]PacketFile // by path from the plan's folder
}

// PacketFile is a file that should hold packets.
type PacketFile struct {
	Raw     string
	Found   bool
	Failure error
}

// packets is what has been parsed of the texts.
type packets struct {
	parsed   map[string]*plan.Plan // by file
	declares map[string][]string   // by task
	mapped   map[string][]plan.File
}

// PacketFile is a task's own file or, in a plan with no layout, its phase's.
func (s *Ledger) PacketFile(task *execlog.Task) string {
	if file := task.Text("file"); file != "" {
		return file
	}
	if s.Index != nil {
		for _, row := range s.Index.Rows {
			if row.ID == task.ID && row.File != "" {
				return row.File
			}
		}
	}
	return task.Phase.File()
}

// Packet is a task's packet.
func (s *Snapshot) Packet(task *execlog.Task) (*plan.Task, error) {
	file := s.PacketFile(task)
	p, err := s.parse(file)
	if err != nil {
		return nil, err
	}
	if p != nil && p.Task(task.ID) != nil {
		return p.Task(task.ID), nil
	}
	return nil, diag.Fail("LAYOUT_OUT_OF_DATE", "the packet of %s is not here", task.ID).In(s.Path(file)).
		Remedy("run `structure --amend` on the plan")
}

// parse is nil for a file that is missing, or that holds no plan.
func (s *Snapshot) parse(file string) (*plan.Plan, error) {
	text := s.Texts.Packets[file]
	if s.parsed[file] != nil || !text.Found || text.Failure != nil {
		return s.parsed[file], text.Failure
	}
	source, err := store.Decode(s.Path(file), text.Raw, "PLAN_NOT_UTF8")
	if err != nil {
		return nil, err
	}
	parse := plan.ParseTasks
	if s.Index == nil && !strings.HasPrefix(file, "execution-plan-phase-") {
		parse = plan.Parse
	}
	if s.parsed == nil {
		s.parsed = map[string]*plan.Plan{}
	}
	s.parsed[file], _ = parse(source)
	return s.parsed[file], nil
}

// Declared lists, from the repository's top, the paths that a task says it
// will write. They only guide, so what cannot be read declares nothing.
func (s *Snapshot) Declared(task *execlog.Task) []string {
	if paths, known := s.declares[task.ID]; known {
		return paths
	}
	if s.declares == nil {
		s.declares = map[string][]string{}
		if s.Texts.Plan != nil {
			s.mapped = plan.MappedFiles(s.Texts.Plan)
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

// Manual reports whether a task is the user's own work.
func (s *Snapshot) Manual(task *execlog.Task) bool {
	packet, _ := s.Packet(task)
	return packet != nil && packet.Manual
}
