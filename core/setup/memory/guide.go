package memory

import (
	"cmp"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
	"pocketto/core/model/read"
)

// GuideAction is what became of the guide.
type GuideAction string

// What `guide` can do.
const (
	Created   GuideAction = "created"
	Updated   GuideAction = "updated"
	Unchanged GuideAction = "unchanged"
)

// MergedGuide is the result of `guide`.
type MergedGuide struct {
	diag.Outcome
	File   string      `json:"file"`
	Action GuideAction `json:"action"`
	Wrote  []string    `json:"wrote"`
}

// Print says what was done.
func (m *MergedGuide) Print(text *diag.Text) { text.Line("The guide in %s: %s.", m.File, m.Action) }

// MergeGuide puts the text of input between the guide's markers in a memory file.
func MergeGuide(w *world.World, typed, name string, input *store.Source) (*MergedGuide, error) {
	dir, err := FindDir(w, typed)
	if err = cmp.Or(err, CheckName(name, "USAGE")); err != nil {
		return nil, err
	}
	body, err := guide.ParseMemory(input.Path, input.Raw, "GUIDE_INVALID")
	if err != nil {
		return nil, err
	}
	editor, err := Edit(w, dir)
	if err != nil {
		return nil, err
	}
	defer editor.Close()
	memory, err := read.Memory(w, world.Join(dir, name), "FILE_NOT_UTF8")
	if err != nil {
		return nil, err
	}
	merged, replaced, err := memory.Merge(body)
	if err != nil {
		return nil, err
	}
	result := &MergedGuide{File: w.Show(memory.File), Action: Created}
	if merged == memory.Raw {
		result.Action = Unchanged
		return result, nil
	}
	if replaced {
		result.Action = Updated
	}
	result.Wrote = []string{name}
	return result, editor.Save(memory.File, merged)
}
