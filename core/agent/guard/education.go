package guard

import (
	"strings"

	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
	"pocketto/core/setup/education"
)

func handOver(what string) decision.Decision {
	question := "Education is on, so the code is yours to write. Let the agent " + what + " anyway?"
	return decision.EducationID.Ask(question)
}

// isCode reports a file that is known to be a learner's to write.
func (j *judge) isCode(file string) bool {
	// A variable's value is unknown, and most often a temporary file.
	isUnknown := strings.HasPrefix(j.w.Show(file), "$")
	isCache := gate.Cache(j.w.Show(file))
	return education.IsCode(file) && !isUnknown && !isCache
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
	if j.workDir == "" && !j.learnerAsked && education.Teaches(j.w, dir) {
		j.learnerAsked = true
		j.ask(handOver(what))
	}
}

func (j *judge) develop(planDir string) {
	if education.Teaches(j.w, j.abs(planDir)) {
		j.ask(handOver("develop this phase"))
	}
}
