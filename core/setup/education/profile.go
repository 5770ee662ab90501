// Package education teaches in place of implementing: the learner's profile and journal.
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

const badInput = "EDU_INPUT_INVALID"

// EduOptions is the flags of `edu init` and `edu set`; what was not given is empty.
type EduOptions struct {
	Education, TeachingMode, Journal, File string
	Levels, Removed                        []string
	Reset                                  bool
}

// Settings lists what the flags ask for.
func (o EduOptions) Settings() ([]guide.Setting, error) {
	settings := slices.DeleteFunc([]guide.Setting{
		{Key: guide.Education, Value: o.Education}, {Key: guide.TeachingMode, Value: o.TeachingMode}, {Key: guide.Journal, Value: o.Journal},
	}, func(s guide.Setting) bool { return s.Value == "" })
	if len(o.Levels) > guide.MaxSkills {
		return nil, tooManySkills()
	}
	for _, level := range o.Levels {
		id, value, _ := strings.Cut(level, "=")
		setting := guide.Setting{Key: guide.SkillPrefix + strings.TrimSpace(id), Value: strings.TrimSpace(value)}
		if slices.ContainsFunc(settings, func(s guide.Setting) bool { return s.Key == setting.Key }) {
			return nil, diag.Fail(badInput, "%s is given two levels", diag.Quoted(id)).Remedy("give one")
		}
		settings = append(settings, setting)
	}
	for _, setting := range settings {
		if problem := setting.Problem(); problem != "" {
			return nil, diag.Fail(badInput, "%s", problem).Remedy("write it as in `--level testing=guided --teaching-mode socratic --journal false`")
		}
	}
	for _, id := range o.Removed {
		removal := guide.Setting{Key: guide.SkillPrefix + strings.TrimSpace(id)}
		if slices.ContainsFunc(settings, func(s guide.Setting) bool { return s.Key == removal.Key }) {
			return nil, diag.Fail(badInput, "%s is named twice", diag.Quoted(id)).Remedy("give it a level, or remove it")
		}
		settings = append(settings, removal)
	}
	return settings, memory.CheckName(o.File, badInput)
}

func tooManySkills() error {
	return diag.Fail(guide.Invalid, "a profile holds at most %d skills", guide.MaxSkills).Remedy("keep to those that are needed; `edu set --remove-skill <id>` drops one")
}

// profileDir is the folder named or, with none, the one whose profile governs the working directory.
func profileDir(w *world.World, typed string) (string, error) {
	dir, err := memory.Folder(w, typed)
	if typed == "" && err == nil {
		dir, _, err = guide.Nearest(w, dir)
	}
	return dir, err
}

func readProfile(w *world.World, dir string) (*guide.Profile, error) {
	sections, err := guide.Sections(w, dir)
	if err != nil {
		return nil, err
	}
	return guide.InForce(sections)
}

// ShowProfile answers `edu`.
func ShowProfile(w *world.World, typed string) (*diag.Report, error) {
	dir, err := profileDir(w, typed)
	if err != nil {
		return nil, err
	}
	profile, err := readProfile(w, dir)
	if err != nil {
		return nil, err
	}
	report := describe(profile)
	return report, suggestLevels(w, dir, profile, report)
}

func describe(p *guide.Profile) *diag.Report {
	skills := jsondoc.New()
	report := &diag.Report{Data: jsondoc.New(
		guide.Education, p.On(), guide.Schema, nil, guide.TeachingMode, nil, guide.Journal, nil, "skills", skills, "source", nil,
	)}
	if p == nil {
		report.Text.Line("Education is off: there is no profile.")
		return report
	}
	mode, journal, source, status := p.Value(guide.TeachingMode), p.Value(guide.Journal), path.Base(p.File), "paused"
	if p.On() {
		status = "on: the learner writes the code"
	}
	report.Data.Set(guide.Schema, 1, guide.TeachingMode, mode, guide.Journal, journal == "true", "source", source)
	report.Text.Line("Education is %s (%s; teaching mode %s; journal %s).", status, source, mode, journal)
	for _, skill := range p.Skills() {
		skills.Set(skill.Key, skill.Value)
		report.Text.Line("  %s", skill.String())
	}
	return report
}

// reread describes a file's new content, so that nothing is written that cannot be read.
func reread(file, content string) (*diag.Report, error) {
	memory, err := guide.ParseMemory(file, content, guide.Invalid)
	if err != nil {
		return nil, err
	}
	section, err := memory.Section()
	if err != nil {
		return nil, err
	}
	profile, err := section.Profile()
	if profile == nil && err == nil {
		err = diag.Fail(guide.Invalid, "a profile would not be found at the end of this file").In(file).Remedy("close its last fence or comment")
	}
	return describe(profile), err
}

// InitProfile answers `edu init`.
func InitProfile(w *world.World, typed string, o EduOptions) (*diag.Report, error) {
	o.Education, o.TeachingMode, o.Journal = "true", cmp.Or(o.TeachingMode, "guided"), cmp.Or(o.Journal, "true")
	dir, err := profileDir(w, typed)
	settings, inputErr := o.Settings()
	if err = cmp.Or(err, inputErr); err != nil {
		return nil, err
	}
	if o.Levels == nil {
		return nil, diag.Fail(badInput, "a profile needs at least one skill").Remedy("add `--level <id>=<level>`, such as testing=guided")
	}
	block := guide.Render(slices.Insert(settings, 1, guide.Setting{Key: guide.Schema, Value: "1"}))
	locked, err := memory.Lock(w, dir)
	if err != nil {
		return nil, err
	}
	defer locked.Unlock()
	sections, err := guide.Sections(w, dir)
	file, action, content := world.Join(dir, cmp.Or(o.File, guide.Agents)), "created", ""
	switch {
	case err != nil:
	case sections == nil:
		var memory *guide.Memory
		if memory, err = guide.ReadMemory(w, file, guide.Invalid); err == nil {
			content = memory.Append(block)
		}
	case !o.Reset:
		err = diag.Fail("EDU_PROFILE_EXISTS", "there is a profile already").In(sections[len(sections)-1].File).Remedy("change it with `edu set`, or start again with --reset")
	case len(sections) > 1:
		err = diag.Fail("EDU_FILE_MISMATCH", "both memory files have a profile").In(sections[0].File).Remedy("delete one of the two sections")
	default:
		file, action, content, err = sections[0].File, "reset", sections[0].Reset(block), mismatch(w, sections[0].File, o.File)
	}
	if err != nil {
		return nil, err
	}
	report, err := reread(file, content)
	if err != nil {
		return nil, err
	}
	report.Data.Set("wrote", []string{path.Base(file)}, "action", action)
	return report, memory.Save(w, locked, file, content)
}

func mismatch(w *world.World, file, name string) error {
	if name == "" || guide.SameFile(w, file, world.Join(world.Parent(file), name)) {
		return nil
	}
	return diag.Fail("EDU_FILE_MISMATCH", "the profile is here, not in %s", name).In(file).Remedy("leave --file out")
}

// SetProfile answers `edu set`.
func SetProfile(w *world.World, typed string, o EduOptions) (*diag.Report, error) {
	dir, err := profileDir(w, typed)
	settings, inputErr := o.Settings()
	if err = cmp.Or(err, inputErr); err != nil {
		return nil, err
	}
	locked, err := memory.Lock(w, dir)
	if err != nil {
		return nil, err
	}
	defer locked.Unlock()
	profile, err := readProfile(w, dir)
	if profile == nil {
		return nil, cmp.Or(err, error(diag.Fail("EDU_NOT_INITIALIZED", "there is no profile to change").In(dir).Remedy("create one with `edu init`")))
	}
	if err := checkSkills(profile, settings); err != nil {
		return nil, err
	}
	settings = slices.DeleteFunc(settings, func(s guide.Setting) bool { return profile.Value(s.Key) == s.Value })
	var changes []*jsondoc.Object
	for _, setting := range settings {
		changes = append(changes, change(setting, profile.Value(setting.Key)))
	}
	content := profile.Set(settings)
	report, err := reread(profile.File, content)
	if err = cmp.Or(mismatch(w, profile.File, o.File), err); err != nil {
		return nil, err
	}
	if report.Data.Set("changed", changes != nil, "wrote", []string{}, "changes", changes); changes == nil {
		return report, nil
	}
	report.Data.Set("wrote", []string{path.Base(profile.File)})
	return report, memory.Save(w, locked, profile.File, content)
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

func change(to guide.Setting, from string) *jsondoc.Object {
	id, isSkill := strings.CutPrefix(to.Key, guide.SkillPrefix)
	direction := "more_guidance"
	switch {
	case to.Key == guide.TeachingMode:
		return jsondoc.New("key", to.Key, "from", from, "to", to.Value)
	case !isSkill:
		return jsondoc.New("key", to.Key, "from", from == "true", "to", to.Value == "true")
	case to.Value == "":
		direction = "removed"
	case from == "":
		direction = "added"
	case slices.Index(guide.Levels, to.Value) > slices.Index(guide.Levels, from):
		direction = "less_guidance"
	}
	return jsondoc.New("key", to.Key, "skill", id, "from", jsondoc.OrNull(from), "to", jsondoc.OrNull(to.Value)).
		Set("direction", direction)
}
