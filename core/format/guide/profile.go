package guide

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
)

// The keys of a profile. A skill's is SkillPrefix and its id.
const (
	Education    = "education"
	Schema       = "profile_schema"
	TeachingMode = "teaching_mode"
	Journal      = "journal"
	SkillPrefix  = "skill."
)

// MaxSkills bounds a profile, which every session of an agent reads.
const MaxSkills = 16

// Invalid is the code for a stored profile that cannot be used.
const Invalid = "EDU_CONFIG_INVALID"

// Levels runs from most guidance to least.
var Levels = []string{"foundation", "guided", "independent"}

// Setting is one line of a profile.
type Setting struct {
	Key, Value string
	line       int
}

// Problem says what is wrong with a setting, or is empty.
func (s Setting) Problem() string {
	allowed := []string{"true", "false"}
	switch id, isSkill := strings.CutPrefix(s.Key, SkillPrefix); {
	case isSkill && !IsSkillID(id):
		return diag.Quoted(id) + " is no skill id, which is lower-case words joined by _ or -"
	case isSkill:
		allowed = Levels
	case s.Key == TeachingMode:
		allowed = []string{"guided", "socratic"}
	case s.Key == Schema:
		allowed = []string{"1"}
	case s.Key != Education && s.Key != Journal:
		return diag.Quoted(s.Key) + " is not one of the keys education, profile_schema, teaching_mode, journal and skill.<id>"
	}
	if !slices.Contains(allowed, s.Value) {
		return s.Key + " is " + diag.Quoted(s.Value) + ", and must be " + strings.Join(allowed, " or ")
	}
	return ""
}

// IsSkillID reports lower-case words and numbers, joined by hyphens or underscores.
func IsSkillID(id string) bool {
	for part := range strings.SplitSeq(strings.ReplaceAll(id, "_", "-"), "-") {
		if part == "" || strings.Trim(part, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return false
		}
	}
	return id[0] >= 'a'
}

// Profile is a learner's valid settings, and where they stand.
type Profile struct {
	*Section
	Settings []Setting
}

func (p *Profile) index(key string) int {
	return slices.IndexFunc(p.Settings, func(s Setting) bool { return s.Key == key })
}

// Value is a key's value or default, or else empty.
func (p *Profile) Value(key string) string {
	switch at := p.index(key); {
	case at >= 0:
		return p.Settings[at].Value
	case key == TeachingMode:
		return "guided"
	case key == Journal:
		return "true"
	}
	return ""
}

// On reports a profile that is there and not paused.
func (p *Profile) On() bool { return p != nil && p.Value(Education) == "true" }

// Skills lists the skills by id, in the file's order.
func (p *Profile) Skills() (skills []Setting) {
	for _, s := range p.Settings {
		if id, ok := strings.CutPrefix(s.Key, SkillPrefix); ok {
			skills = append(skills, Setting{Key: id, Value: s.Value})
		}
	}
	return skills
}

func cutSetting(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, _ = strings.Cut(line, ":")
	return strings.TrimSpace(key), strings.TrimSpace(value)
}

// Profile reads the section's settings. A missing section has none.
func (s *Section) Profile() (*Profile, error) {
	if s == nil {
		return nil, nil
	}
	if s.broken != nil {
		return nil, s.broken
	}
	// A later schema may have keys that we would take for mistakes.
	for i := s.first; i < s.end; i++ {
		key, value := cutSetting(s.Lines[i].Text)
		if n, err := strconv.ParseUint(value, 10, 64); key == Schema && err == nil && n != 1 {
			return nil, diag.Fail("EDU_SCHEMA_UNSUPPORTED", "this profile has schema %d, and this release reads 1", n).
				At(s.At(i, 0)).
				Remedy("update Pocketto")
		}
	}
	p := &Profile{Section: s}
	for i := s.first; i < s.end; i++ {
		key, value := cutSetting(s.Lines[i].Text)
		if key == Schema {
			value = strings.TrimLeft(value, "0")
		}
		setting := Setting{key, value, i}
		switch earlier := p.index(key); {
		case key == "" && value == "":
			continue
		case setting.Problem() != "":
			return nil, s.fail(i, setting.Problem(), "correct the line, as in `skill.testing: guided`")
		case earlier >= 0:
			return nil, s.fail(i, key+" is set twice", "keep one line").See(s.At(p.Settings[earlier].line, 0), "first set here")
		}
		p.Settings = append(p.Settings, setting)
		if len(p.Skills()) > MaxSkills {
			return nil, s.fail(i, "a profile holds at most 16 skills", "delete the line of a skill that is no longer needed")
		}
	}
	for _, required := range []Setting{{Key: Education, Value: "true"}, {Key: Schema, Value: "1"}} {
		if p.index(required.Key) < 0 {
			return nil, s.fail(s.heading, "the profile lacks "+required.Key, "add the line `"+required.String()+"`")
		}
	}
	if p.On() && p.Skills() == nil {
		return nil, s.fail(s.heading, "Education is on, but no skill has a level", "add a line such as `skill.testing: guided`")
	}
	return p, nil
}

func (s Setting) String() string { return s.Key + ": " + s.Value }

// Set is the file with these settings changed, added or, where the value is empty, removed. Comments stay.
func (p *Profile) Set(changes []Setting) string {
	lines := map[int]string{}
	last := p.Settings[len(p.Settings)-1].line
	added, removed := "", map[int]bool{}
	for _, change := range changes {
		at := p.index(change.Key)
		if at < 0 {
			added += "\n" + change.String()
			continue
		}
		old := p.Settings[at]
		removed[old.line] = change.Value == ""
		key, rest, _ := strings.Cut(p.Lines[old.line].Text, ":")
		lines[old.line] = key + ":" + strings.Replace(rest, old.Value, change.Value, 1)
	}
	// From the bottom up, so that the lines above stay where they are.
	edited := *p.Memory
	for line := last; line >= p.first; line-- {
		text, changed := lines[line]
		if line == last && added != "" {
			edited.Raw = edited.Replace(line, line, p.Lines[line].Text+added)
		}
		if removed[line] {
			edited.Raw = edited.without(line)
		} else if changed {
			edited.Raw = edited.Replace(line, line, text)
		}
	}
	return edited.Raw
}

// Render is a new section.
func Render(settings []Setting) string {
	block := "## " + title + "\n\n<!-- prettier-ignore -->\n" +
		"While `education` is true, the person you work with is learning, and writes the code. " +
		"Teach with the pocket-education skill, " +
		"at the level given for each skill, and edit project files only when they hand the work over. " +
		"A level changes only with their consent.\n\n```\n"
	for _, setting := range settings {
		block += setting.String() + "\n"
	}
	return block + "```"
}
