// Package education teaches in place of implementing. It holds the `edu`
// commands, the lessons of the learning journal and the changes of level that
// they suggest, and it answers the guard's and the hooks' questions about a learner.
//
// Three parts are elsewhere, because lower layers need them and cannot import this one:
//
//   - format/guide is the profile's format, and model/read finds the one in force.
//   - model/locate says whether a plan's work is the learner's, whose failures cost no fix round.
//   - `next` offers a step of teaching in place of an implementer's.
package education

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
	"pocketto/core/model/read"
)

// Teaches reports that the learner writes the code in dir. A profile that cannot be read is never "off".
func Teaches(w *world.World, dir string) bool {
	on, err := read.EducationOn(w, dir)
	return on || err != nil && !world.Is(err, world.NameTooLong)
}

// IsCode reports a file that a learner would write: no note, and none of Pocketto's own.
func IsCode(file string) bool {
	isNote := strings.EqualFold(path.Ext(file), ".md")
	isOurs := strings.Contains(file+"/", "/"+store.Artifacts+"/") || strings.Contains(file+"/", "/.pocket/")
	return !isNote && !isOurs
}

// Reminder is what an agent is told when its session starts, or empty.
func Reminder(w *world.World) string {
	on, err := read.EducationOn(w, w.Dir)
	switch {
	case err != nil:
		return "Pocketto cannot read the Education profile (" + diag.Printable(err.Error()) + "). " +
			"Ask who writes the code before you edit any.\n"
	case on:
		return "Pocketto Education is on: the user writes the code. Use the pocket-education skill.\n"
	}
	return ""
}

// HasProfile reports that a profile may govern dir, be it on, paused or damaged.
func HasProfile(w *world.World, dir string) bool {
	_, sections, err := read.NearestEducation(w, dir)
	return sections != nil || err != nil
}

// MayHoldProfile reports a file with the name of a memory file.
func MayHoldProfile(file string) bool {
	name := path.Base(file)
	return strings.EqualFold(name, guide.Agents) || strings.EqualFold(name, guide.Claude)
}

// HoldsProfileOf reports that the profile which governs dir stands in file, under whatever name.
func HoldsProfileOf(w *world.World, dir, file string) bool {
	_, sections, _ := read.NearestEducation(w, dir)
	return slices.ContainsFunc(sections, func(s *guide.Section) bool { return read.SameFile(w, s.File, file) })
}

// SameSettings reports that two texts of a memory file are both valid, and set the same.
func SameSettings(old, edited string) bool {
	before, wasValid := settingsOf(old)
	after, isValid := settingsOf(edited)
	return wasValid && isValid && slices.Equal(before, after)
}

func settingsOf(text string) (settings []string, valid bool) {
	profile, err := parseProfile("", text)
	if profile == nil {
		return nil, err == nil
	}
	for _, setting := range profile.Settings {
		settings = append(settings, setting.String())
	}
	slices.Sort(settings)
	return settings, true
}
