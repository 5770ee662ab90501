package education

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
	"pocketto/core/setup/memory"
)

// ChangedProfile is the result of `edu set`.
type ChangedProfile struct {
	diag.Outcome
	Profile
	Changed bool     `json:"changed"`
	Wrote   []string `json:"wrote"`
	Changes []Change `json:"changes"`
}

// Change is one setting before and after. A value is a word, true or false, or null for a skill that is not there.
type Change struct {
	Key       string    `json:"key"`
	Skill     string    `json:"skill,omitempty"`
	From      any       `json:"from"`
	To        any       `json:"to"`
	Direction Direction `json:"direction,omitempty"`
}

// Direction is how a skill changed.
type Direction string

// The ways in which a skill changes.
const (
	Added        Direction = "added"
	Removed      Direction = "removed"
	MoreGuidance Direction = "more_guidance"
	LessGuidance Direction = "less_guidance"
)

// SetProfile answers `edu set`.
func SetProfile(w *world.World, typed string, o Options) (*ChangedProfile, error) {
	dir, err := profileDir(w, typed)
	if err != nil {
		return nil, err
	}
	settings, err := o.Settings()
	if err != nil {
		return nil, err
	}
	editor, err := memory.Edit(w, dir)
	if err != nil {
		return nil, err
	}
	defer editor.Close()
	profile, err := readProfile(w, dir)
	if err != nil {
		return nil, err
	}
	if profile == nil {
		return nil, diag.Fail("EDU_NOT_INITIALIZED", "there is no profile to change").In(dir).
			Remedy("create one with `edu init`")
	}
	if err := cmp.Or(checkSkills(profile, settings), mismatch(w, profile.File, o.File)); err != nil {
		return nil, err
	}
	settings = slices.DeleteFunc(settings, func(s guide.Setting) bool { return profile.Value(s.Key) == s.Value })
	content := profile.Set(settings)
	after, err := reread(profile.File, content)
	if err != nil {
		return nil, err
	}
	result := &ChangedProfile{Profile: after, Changed: len(settings) > 0}
	if !result.Changed {
		return result, nil
	}
	for _, setting := range settings {
		result.Changes = append(result.Changes, change(setting, profile.Value(setting.Key)))
	}
	result.Wrote = []string{path.Base(profile.File)}
	return result, editor.Save(profile.File, content)
}

// checkSkills refuses to remove a skill that is not there, and to leave too few or too many.
func checkSkills(profile *guide.Profile, settings []guide.Setting) error {
	count, on := len(profile.Skills()), profile.On()
	for _, setting := range settings {
		isNew, isRemoval := profile.Value(setting.Key) == "", setting.Value == ""
		switch {
		case setting.Key == guide.Education:
			on = setting.Value == "true"
		case isNew && isRemoval:
			id := strings.TrimPrefix(setting.Key, guide.SkillPrefix)
			return diag.Fail(badInput, "the profile has no skill %s", diag.Quoted(id)).In(profile.File).
				Remedy("`edu` lists its skills")
		case isNew:
			count++
		case isRemoval:
			count--
		}
	}
	if count > guide.MaxSkills {
		return tooManySkills()
	}
	if removesLast := count == 0 && len(profile.Skills()) > 0; removesLast && on {
		return diag.Fail(badInput, "Education needs at least one skill").In(profile.File).
			Remedy("add another with `--level <id>=<level>`, or pause with `--education false`")
	}
	return nil
}

func change(to guide.Setting, from string) Change {
	if id, isSkill := strings.CutPrefix(to.Key, guide.SkillPrefix); isSkill {
		return Change{to.Key, id, jsondoc.OrNull(from), jsondoc.OrNull(to.Value), direction(from, to.Value)}
	}
	if to.Key == guide.TeachingMode {
		return Change{Key: to.Key, From: from, To: to.Value}
	}
	return Change{Key: to.Key, From: from == "true", To: to.Value == "true"}
}

func direction(from, to string) Direction {
	switch {
	case to == "":
		return Removed
	case from == "":
		return Added
	case slices.Index(guide.Levels, to) > slices.Index(guide.Levels, from):
		return LessGuidance
	}
	return MoreGuidance
}
