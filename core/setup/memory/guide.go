package memory

import (
	"cmp"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
)

// MergeGuide puts the text of input between the guide's markers in a memory file.
func MergeGuide(w *world.World, typed, name string, input *store.Source) (*diag.Report, error) {
	dir, err := Folder(w, typed)
	if err = cmp.Or(err, CheckName(name, "USAGE")); err != nil {
		return nil, err
	}
	body, err := guide.ParseMemory(input.Path, input.Raw, "GUIDE_INVALID")
	if err != nil {
		return nil, err
	}
	locked, err := Lock(w, dir)
	if err != nil {
		return nil, err
	}
	defer locked.Unlock()
	memory, err := guide.ReadMemory(w, world.Join(dir, name), "FILE_NOT_UTF8")
	if err != nil {
		return nil, err
	}
	merged, replaced, err := memory.Merge(body)
	if err != nil {
		return nil, err
	}
	action, wrote := "created", []string{name}
	switch {
	case merged == memory.Raw:
		action, wrote = "unchanged", nil
	case replaced:
		action = "updated"
	}
	report := &diag.Report{Data: jsondoc.New("file", w.Show(memory.File), "action", action, "wrote", wrote)}
	report.Text.Line("The guide in %s: %s.", w.Show(memory.File), action)
	if wrote == nil {
		return report, nil
	}
	return report, Save(w, locked, memory.File, merged)
}
