package guard

import (
	"path"
	"strings"

	"pocketto/core/gate"
	"pocketto/core/guide"
	"pocketto/core/store"
	"pocketto/core/world"
)

// teaches reports that the learner writes the code in dir. A profile that cannot be read is never "off".
func (j *judge) teaches(dir string) bool {
	on, err := guide.EducationOn(j.w, dir)
	return on || err != nil && !world.Is(err, world.NameTooLong)
}

func education(what string) gate.Decision {
	return gate.Decision{ID: "education", Question: "Education is on, so the code is yours to write. Let the agent " + what + " anyway?"}
}

// edit asks before an agent changes a learner's code. Notes and Pocketto's own files are not code.
func (j *judge) edit(file string) {
	notCode := strings.EqualFold(path.Ext(file), ".md") || strings.Contains(file, "/"+store.Artifacts+"/") || strings.Contains(file, "/.pocket/")
	// A variable's value is unknown, and most often a temporary file.
	if notCode || strings.HasPrefix(j.w.Show(file), "$") {
		return
	}
	// One question covers a call, however many files it changes.
	if !j.learnerAsked && j.teaches(world.Parent(file)) {
		j.learnerAsked = true
		j.ask(education("change " + j.w.Show(file)))
	}
}

func (j *judge) develop(planDir string) {
	if j.teaches(j.abs(planDir)) {
		j.ask(education("develop this phase"))
	}
}
