package guard

import (
	"path"
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
	"pocketto/core/rules/decision"
)

// teaches reports that the learner writes the code in dir. A profile that cannot be read is never "off".
func (j *judge) teaches(dir string) bool {
	on, err := guide.EducationOn(j.w, dir)
	return on || err != nil && !world.Is(err, world.NameTooLong)
}

func education(what string) decision.Decision {
	return decision.Decision{ID: "education", Question: "Education is on, so the code is yours to write. Let the agent " + what + " anyway?"}
}

// isCode leaves out notes and Pocketto's own files.
func (j *judge) isCode(file string) bool {
	isNote := strings.EqualFold(path.Ext(file), ".md")
	isOurs := strings.Contains(file+"/", "/"+store.Artifacts+"/") || strings.Contains(file+"/", "/.pocket/")
	// A variable's value is unknown, and most often a temporary file.
	isUnknown := strings.HasPrefix(j.w.Show(file), "$")
	return !isNote && !isOurs && !isUnknown
}

// edit asks before an agent changes a learner's code.
func (j *judge) edit(file string) {
	if !j.isCode(file) {
		return
	}
	dir := file
	if !j.stat(file).IsDir() {
		dir = world.Parent(file)
	}
	j.takeOver(dir, "change "+j.w.Show(file))
}

// takeOver asks before an agent does a learner's work in dir. One question covers a call.
func (j *judge) takeOver(dir, what string) {
	if j.workDir == "" && !j.learnerAsked && j.teaches(dir) {
		j.learnerAsked = true
		j.ask(education(what))
	}
}

func (j *judge) develop(planDir string) {
	if j.teaches(j.abs(planDir)) {
		j.ask(education("develop this phase"))
	}
}
