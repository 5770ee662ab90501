package read

import (
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
)

// Memory reads an agent's memory file, refusing text that is not UTF-8 with code.
func Memory(w *world.World, file, code string) (*guide.Memory, error) {
	raw, _, err := store.ReadBytes(w, file)
	if err != nil {
		return nil, err
	}
	return guide.ParseMemory(file, raw, code)
}

// EducationOn reports whether the learner writes the code in dir. A profile
// that cannot be read is an error, never "off".
func EducationOn(w *world.World, dir string) (bool, error) {
	_, sections, err := NearestEducation(w, dir)
	if err != nil {
		return false, err
	}
	profile, err := guide.InForce(sections)
	return profile.On(), err
}

// NearestEducation finds the first folder with an Education section, from dir
// up to the project's top. With none, it returns dir.
func NearestEducation(w *world.World, dir string) (string, []*guide.Section, error) {
	top, err := git.Boundary(w, dir)
	if top == "" && err == nil {
		top, err = store.FindHome(w, dir)
	}
	if err != nil {
		return dir, nil, err
	}
	for at := dir; ; at = world.Parent(at) {
		sections, err := Education(w, at)
		if sections != nil || err != nil {
			return at, sections, err
		}
		if top == "" || at == top || at == world.Parent(at) {
			return dir, nil, nil
		}
	}
}

// Education lists the sections of a folder's memory files; the last is in force.
// Two names of one file count once.
func Education(w *world.World, dir string) ([]*guide.Section, error) {
	var sections []*guide.Section
	for _, name := range []string{guide.Agents, guide.Claude} {
		file := world.Join(dir, name)
		raw, _, err := store.ReadBytes(w, file)
		if err != nil {
			return nil, err
		}
		if !guide.MayHoldSection(raw) || sections != nil && SameFile(w, sections[0].File, file) {
			continue
		}
		section, err := guide.DecodeSection(file, raw)
		if err != nil {
			return nil, err
		}
		if section != nil {
			sections = append(sections, section)
		}
	}
	return sections, nil
}

// SameFile reports whether two paths lead to one file, as when CLAUDE.md links to AGENTS.md.
func SameFile(w *world.World, a, b string) bool {
	first, errA := w.Resolve(a)
	second, errB := w.Resolve(b)
	return a == b || errA == nil && errB == nil && first == second
}
