package education

import (
	"path"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
	"pocketto/core/model/read"
	"pocketto/core/setup/document"
	"pocketto/core/setup/memory"
)

// profileDir is the folder named or, with none, the one whose profile governs the working directory.
func profileDir(w *world.World, typed string) (string, error) {
	dir, err := memory.FindDir(w, typed)
	if typed == "" && err == nil {
		dir, _, err = read.NearestEducation(w, dir)
	}
	return dir, err
}

func readProfile(w *world.World, dir string) (*guide.Profile, error) {
	sections, err := read.Education(w, dir)
	if err != nil {
		return nil, err
	}
	return guide.InForce(sections)
}

// Profile is a learner's settings, as the results of `edu` show them.
type Profile struct {
	On           bool            `json:"education"`
	Schema       int             `json:"profile_schema" empty:"null"`
	TeachingMode string          `json:"teaching_mode" empty:"null"`
	Journal      *bool           `json:"journal"`
	Skills       *jsondoc.Object `json:"skills"` // the level of each, in the file's order
	Source       string          `json:"source" empty:"null"`
}

// Print gives the settings, and a line to each skill.
func (p *Profile) Print(text *diag.Text) {
	if p.Source == "" {
		text.Line("Education is off: there is no profile.")
		return
	}
	status := "paused"
	if p.On {
		status = "on: the learner writes the code"
	}
	text.Line("Education is %s (%s; teaching mode %s; journal %t).", status, p.Source, p.TeachingMode, *p.Journal)
	for _, skill := range p.Skills.Members {
		text.Line("  %s: %s", skill.Key, skill.Value)
	}
}

// ShownProfile is the result of `edu`.
type ShownProfile struct {
	diag.Outcome
	Profile
	Suggestions []Suggestion `json:"suggestions"`
}

// Print gives the profile, and what to suggest.
func (s *ShownProfile) Print(text *diag.Text) {
	s.Profile.Print(text)
	for _, suggestion := range s.Suggestions {
		text.Line("Suggest %s=%s to the learner: %s.", suggestion.Skill, suggestion.To, suggestion.Reason)
	}
}

// ShowProfile answers `edu`, with the changes of level that the journal speaks for.
func ShowProfile(w *world.World, typed string) (*ShownProfile, error) {
	dir, err := profileDir(w, typed)
	if err != nil {
		return nil, err
	}
	profile, err := readProfile(w, dir)
	if err != nil {
		return nil, err
	}
	result := &ShownProfile{Profile: describe(profile)}
	if !profile.On() {
		return result, nil
	}
	journalDir, err := document.LearningDir(w, dir)
	if err != nil {
		return nil, err
	}
	lessons, err := recent(w, journalDir)
	for _, lesson := range lessons {
		result.Warnings.Add(lesson.Unreadable...)
	}
	result.Suggestions = Suggest(profile.Skills(), lessons)
	return result, err
}

func describe(stored *guide.Profile) Profile {
	p := Profile{On: stored.On(), Skills: &jsondoc.Object{}}
	if stored == nil {
		return p
	}
	keepsJournal := stored.Value(guide.Journal) == "true"
	p.Schema, p.Source = 1, path.Base(stored.File)
	p.TeachingMode, p.Journal = stored.Value(guide.TeachingMode), &keepsJournal
	for _, skill := range stored.Skills() {
		p.Skills.Set(skill.Key, skill.Value)
	}
	return p
}

// reread describes a file's new content, so that nothing is written that cannot be read.
func reread(file, content string) (Profile, error) {
	profile, err := parseProfile(file, content)
	if profile == nil && err == nil {
		err = diag.Fail(guide.Invalid, "a profile would not be found at the end of this file").In(file).
			Remedy("close its last fence or comment")
	}
	return describe(profile), err
}

// parseProfile is nil for a text that holds none.
func parseProfile(file, content string) (*guide.Profile, error) {
	parsed, err := guide.ParseMemory(file, content, guide.Invalid)
	if err != nil {
		return nil, err
	}
	section, err := parsed.Section()
	if err != nil {
		return nil, err
	}
	return section.Profile()
}

// mismatch refuses a --file that names another file than the one with the profile.
func mismatch(w *world.World, file, name string) error {
	if name == "" || read.SameFile(w, file, world.Join(world.Parent(file), name)) {
		return nil
	}
	return diag.Fail("EDU_FILE_MISMATCH", "the profile is here, not in %s", name).In(file).Remedy("leave --file out")
}
