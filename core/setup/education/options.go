package education

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/format/guide"
	"pocketto/core/setup/memory"
)

const badInput = "EDU_INPUT_INVALID"

// Options is the flags of `edu init` and `edu set`; what was not given is empty.
type Options struct {
	Education, TeachingMode, Journal, File string
	Levels, Removed                        []string
	Reset                                  bool
}

// Settings lists what the flags ask for.
func (o Options) Settings() ([]guide.Setting, error) {
	settings := slices.DeleteFunc([]guide.Setting{
		{Key: guide.Education, Value: o.Education},
		{Key: guide.TeachingMode, Value: o.TeachingMode},
		{Key: guide.Journal, Value: o.Journal},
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
			return nil, diag.Fail(badInput, "%s", problem).
				Remedy("write it as in `--level testing=guided --teaching-mode socratic --journal false`")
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
	return diag.Fail(guide.Invalid, "a profile holds at most %d skills", guide.MaxSkills).
		Remedy("keep to those that are needed; `edu set --remove-skill <id>` drops one")
}
