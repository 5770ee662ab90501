package education

import (
	"cmp"
	"path"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
	"pocketto/core/model/read"
	"pocketto/core/setup/memory"
)

// InitAction is what `edu init` did.
type InitAction string

// A profile is new, or replaces one.
const (
	Created InitAction = "created"
	Reset   InitAction = "reset"
)

// NewProfile is the result of `edu init`.
type NewProfile struct {
	diag.Outcome
	Profile
	Wrote  []string   `json:"wrote"`
	Action InitAction `json:"action"`
}

// InitProfile answers `edu init`.
func InitProfile(w *world.World, typed string, o Options) (*NewProfile, error) {
	o.Education = "true"
	o.TeachingMode = cmp.Or(o.TeachingMode, "guided")
	o.Journal = cmp.Or(o.Journal, "true")
	dir, err := profileDir(w, typed)
	if err != nil {
		return nil, err
	}
	settings, err := o.Settings()
	if err != nil {
		return nil, err
	}
	if o.Levels == nil {
		return nil, diag.Fail(badInput, "a profile needs at least one skill").
			Remedy("add `--level <id>=<level>`, such as testing=guided")
	}
	block := guide.Render(slices.Insert(settings, 1, guide.Setting{Key: guide.Schema, Value: "1"}))
	editor, err := memory.Edit(w, dir)
	if err != nil {
		return nil, err
	}
	defer editor.Close()
	placed, err := place(w, dir, block, o)
	if err != nil {
		return nil, err
	}
	profile, err := reread(placed.file, placed.content)
	if err != nil {
		return nil, err
	}
	result := &NewProfile{Profile: profile, Wrote: []string{path.Base(placed.file)}, Action: placed.action}
	return result, editor.Save(placed.file, placed.content)
}

// placement is a memory file as it will be with the new profile.
type placement struct {
	file, content string
	action        InitAction
}

func place(w *world.World, dir, block string, o Options) (placement, error) {
	sections, err := read.Education(w, dir)
	switch {
	case err != nil:
		return placement{}, err
	case sections == nil:
		file := world.Join(dir, cmp.Or(o.File, guide.Agents))
		old, err := read.Memory(w, file, guide.Invalid)
		if err != nil {
			return placement{}, err
		}
		return placement{file, old.Append(block), Created}, nil
	case !o.Reset:
		return placement{}, diag.Fail("EDU_PROFILE_EXISTS", "there is a profile already").In(sections[len(sections)-1].File).
			Remedy("change it with `edu set`, or start again with --reset")
	case len(sections) > 1:
		return placement{}, diag.Fail("EDU_FILE_MISMATCH", "both memory files have a profile").In(sections[0].File).
			Remedy("delete one of the two sections")
	}
	old := sections[0]
	return placement{old.File, old.Reset(block), Reset}, mismatch(w, old.File, o.File)
}
