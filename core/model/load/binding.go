// Starting a plan binds its text: the log names the plan, the spec and the task files by their
// hashes. Whatever differs from them is an edit that nobody has approved, however it got there.

package load

import (
	"cmp"
	"path"
	"slices"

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

// Text reads a file. It is nil for one that is missing, or that can never be read.
func (s *Plan) Text(file string) (*store.Source, error) {
	if file == "" {
		return nil, nil
	}
	raw, found, err := store.ReadBytes(s.W, file)
	if !found || err != nil {
		return nil, failure(err)
	}
	return asText(file, raw), nil
}

// failure keeps an error that is the machine's. What is wrong with a file is for its own reader to say.
func failure(err error) error {
	if diag.Of(err) == nil {
		return err
	}
	return nil
}

// planAndSpec are each nil when they are missing.
func (s *Plan) planAndSpec() (source, spec *store.Source, err error) {
	source, err = s.Source()
	if failure(err) != nil {
		return nil, nil, err
	}
	spec, err = s.Text(s.Spec.File)
	return source, spec, err
}

// packetTexts reads the files that hold packets, other than the plan itself.
func (s *Plan) packetTexts(source *store.Source) (packets map[string]*store.Source, err error) {
	packets = map[string]*store.Source{}
	for _, task := range s.Log.Tasks {
		file := s.PacketFile(task)
		isPlan := source != nil && s.Path(file) == source.Path
		if packets[file] != nil || isPlan {
			continue
		}
		if packets[file], err = s.Text(s.Path(file)); err != nil {
			return nil, err
		}
	}
	return packets, nil
}

// asText refuses no encoding, so that a spec is bound however it was saved.
func asText(file, raw string) *store.Source {
	return &store.Source{Path: file, Raw: raw, Text: store.Normalise(raw)}
}

// Edits compares the texts with the binding. A missing plan or task file is none: nothing can be read from it.
func (s *Plan) Edits() (edits Edits, err error) {
	if s.edits != nil {
		return *s.edits, nil
	}
	if !s.Running() || !s.Log.Bound() {
		return edits, nil
	}
	source, spec, err := s.planAndSpec()
	if err != nil {
		return edits, err
	}
	packets, err := s.packetTexts(source)
	if err != nil {
		return edits, err
	}
	edits = Edits{Plan: source != nil && s.PlanEdited(source), Spec: s.SpecEdited(spec)}
	approved := s.Log.Binding().Files
	for file, text := range packets {
		if text != nil && !wording.Is(text, approved[file]) {
			edits.TaskFiles = append(edits.TaskFiles, file)
		}
	}
	slices.Sort(edits.TaskFiles)
	s.edits = &edits
	return edits, nil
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

// NeedApproved refuses a plan whose texts are not those that the user approved.
func (s *Plan) NeedApproved() error {
	refusal, err := s.UnapprovedEdit()
	if refusal != nil {
		return refusal
	}
	return err
}

// UnapprovedEdit is the refusal of NeedApproved, apart from any failure.
func (s *Plan) UnapprovedEdit() (*diag.Finding, error) {
	edits, err := s.Edits()
	if !edits.Plan && !edits.Spec && edits.TaskFiles == nil {
		return nil, err
	}
	refuse := func(what, file, remedy string) (*diag.Finding, error) {
		return diag.Fail("UNAPPROVED_CHANGE", "%s is not the text that the user approved", what).
			In(file).
			Remedy("%s", remedy), nil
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

// Bind makes the log, in memory, name these texts and the task files as they are on disk. The spec may be nil.
func (s *Plan) Bind(p *plan.Plan, spec *store.Source) error {
	packets, err := s.packetTexts(p.Source)
	if err != nil {
		return err
	}
	binding := execlog.Binding{
		Plan:    wording.Of(p.Source),
		Spec:    wording.Of(spec),
		Files:   map[string]store.Version{},
		Packets: map[string]string{},
	}
	for file, text := range packets {
		binding.Files[file] = wording.Of(text)
	}
	for _, task := range p.Tasks {
		binding.Packets[task.ID] = wording.OfPacket(task)
	}
	s.Log.Bind(binding)
	s.edits = nil
	return nil
}

// BindPresent binds the texts as they now are, unless the log has a binding.
func (s *Plan) BindPresent() (bound bool, err error) {
	if !s.Running() || s.Log.Bound() {
		return false, nil
	}
	source, spec, err := s.planAndSpec()
	if source == nil || err != nil || s.PlanEdited(source) {
		return false, err
	}
	p, _ := plan.Parse(source)
	if p == nil {
		return false, nil
	}
	return true, s.Bind(p, spec)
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
