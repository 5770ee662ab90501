// Starting a plan binds its text: the log names the plan, the spec and the task files by their
// hashes. Whatever differs from them is an edit that nobody has approved, however it got there.

package load

import (
	"cmp"
	"path"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/wording"
)

// Edits are the files that differ from what the user approved.
type Edits struct {
	Plan, Spec bool
	TaskFiles  []string
}

// Running reports a plan that has started under our rules, and is not over.
func (s *Plan) Running() bool {
	return s.Log != nil && s.Log.Generation() == execlog.Pipeline && s.Log.Status() == execlog.InProgress
}

// Text reads a file. It is nil for one that cannot be read.
func (s *Plan) Text(file string) *store.Source {
	if file == "" {
		return nil
	}
	raw, found, err := store.ReadBytes(s.W, file)
	if !found || err != nil {
		return nil
	}
	return asText(file, raw)
}

// asText refuses no encoding, so that a spec is bound however it was saved.
func asText(file, raw string) *store.Source {
	return &store.Source{Path: file, Raw: raw, Text: store.Normalise(raw)}
}

// Edits compares the texts with the binding. A missing plan or task file is none: nothing can be read from it.
func (s *Plan) Edits() Edits {
	if s.edits != nil {
		return *s.edits
	}
	s.edits = &Edits{}
	if !s.Running() || !s.Log.Bound() {
		return *s.edits
	}
	source, _ := s.Source()
	s.edits.Plan = source != nil && s.PlanEdited(source)
	s.edits.Spec = s.SpecEdited(s.Text(s.Spec.File))
	approved := s.Log.Binding().Files
	for _, file := range s.packetFiles(source) {
		if text := s.Text(s.Path(file)); text != nil && !wording.Is(text, approved[file]) {
			s.edits.TaskFiles = append(s.edits.TaskFiles, file)
		}
	}
	return *s.edits
}

// PlanEdited reports a text that is not the approved plan. Until a log is bound, its index vouches for the plan.
func (s *Plan) PlanEdited(source *store.Source) bool {
	if s.Log.Bound() {
		return !wording.Is(source, s.Log.Binding().Plan)
	}
	return s.Index != nil && s.Index.Hash != "" && !source.Is(s.Index.Version)
}

// SpecEdited reports a text, which may be missing, that is not the approved spec.
func (s *Plan) SpecEdited(spec *store.Source) bool {
	return s.Log.Bound() && !wording.Is(spec, s.Log.Binding().Spec)
}

// packetFiles lists the files that hold packets, other than the plan itself.
func (s *Plan) packetFiles(source *store.Source) (files []string) {
	seen := map[string]bool{}
	for _, task := range s.Log.Tasks {
		file := s.PacketFile(task)
		isPlan := source != nil && s.Path(file) == source.Path
		if !seen[file] && !isPlan {
			seen[file], files = true, append(files, file)
		}
	}
	return files
}

// UnapprovedEdit refuses a plan whose texts are not those that the user approved.
func (s *Plan) UnapprovedEdit() *diag.Finding {
	edits := s.Edits()
	if !edits.Plan && !edits.Spec && edits.TaskFiles == nil {
		return nil
	}
	refuse := func(what, file, remedy string) *diag.Finding {
		return diag.Fail("UNAPPROVED_CHANGE", "%s is not the text that the user approved", what).
			In(file).
			Remedy("%s", remedy)
	}
	next := s.Command("next", s.Arg())
	decide := "undo the edit, or have the user decide on it: " + next
	switch {
	case edits.Plan:
		return refuse("the plan", s.source.Path, decide)
	case edits.Spec:
		return refuse("the spec", cmp.Or(s.Spec.File, s.Dir), decide)
	}
	return refuse("this task file", s.Path(edits.TaskFiles[0]), "edits belong in the plan; to put it back: "+next)
}

// Bind makes the log, in memory, name these texts and the task files as they are on disk. The plan may be nil.
func (s *Plan) Bind(p *plan.Plan, spec *store.Source) {
	binding := execlog.Binding{Spec: wording.Of(spec), Files: map[string]store.Version{}, Packets: map[string]string{}}
	var source *store.Source
	if p != nil {
		source = p.Source
		for _, task := range p.Tasks {
			binding.Packets[task.ID] = wording.OfPacket(task)
		}
	}
	binding.Plan = wording.Of(source)
	for _, file := range s.packetFiles(source) {
		binding.Files[file] = wording.Of(s.Text(s.Path(file)))
	}
	s.Log.Bind(binding)
	s.edits = nil
}

// BindPresent binds the texts as they now are, unless the log has a binding. It reports whether it did.
func (s *Plan) BindPresent() bool {
	source, _ := s.Source()
	if !s.Running() || s.Log.Bound() || source == nil || s.PlanEdited(source) {
		return false
	}
	p, _ := plan.Parse(source)
	s.Bind(p, s.Text(s.Spec.File))
	return true
}

// Earlier finds a text that a file once held, among our kept copies and then in git. It is nil if neither has it.
func (s *Plan) Earlier(file string, wanted func(*store.Source) bool) *store.Source {
	if s.Git == nil || file == "" {
		return nil
	}
	for _, kept := range store.KeepOf(s.Git, world.Parent(file)).Copies(path.Base(file)) {
		if source := asText(file, kept.Content); wanted(source) {
			return source
		}
	}
	for content := range s.Git.Versions(s.FromTop(file)) {
		if source := asText(file, content); wanted(source) {
			return source
		}
	}
	return nil
}
