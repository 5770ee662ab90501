package agreement

import (
	"os"
	"path/filepath"

	"pocketto/conformance/pipeline"
	"pocketto/core/format/review"
)

// outage is a file in the home folder. While it exists, every task's test fails.
const outage = "outage"

const garbage = "{ not JSON"

func record(file string) string { return pipeline.PlanDir + "/" + file }

// damages are what can befall a task. One whose command is refused does nothing.
var damages = []struct {
	name string
	do   func(p *project, task string)
}{
	{"its tests fail", (*project).failTests},
	{"its tests fail on an extra commit", func(p *project, task string) { p.extraCommit(task); p.failTests(task) }},
	{"its evidence is lost", func(p *project, task string) { p.remove(record(review.EvidenceFile(task))) }},
	{"its evidence is damaged", func(p *project, task string) { p.Write(record(review.EvidenceFile(task)), garbage) }},
	{"its verdict is lost", func(p *project, task string) { p.remove(record(review.VerdictFile(task))) }},
	{"its verdict is damaged", func(p *project, task string) { p.Write(record(review.VerdictFile(task)), garbage) }},
	{"its audit fails", func(p *project, task string) {
		p.Project.Run("review", "record", pipeline.PlanDir, task, "--finding", "Important: it is wrong")
	}},
	{"an extra commit", (*project).extraCommit},
	{"the pass is damaged", func(p *project, _ string) { p.Write(record(review.PassFile("phase-1")), garbage) }},
}

func (p *project) damage(task string) {
	damage := damages[p.roll(len(damages))]
	p.t.Logf("damage to %s: %s", task, damage.name)
	p.damaged = true
	damage.do(p, task)
}

func (p *project) failTests(task string) {
	marker := filepath.Join(p.Dir, "..", "home", outage)
	p.Write(marker, "")
	p.Project.Run("verify", pipeline.PlanDir, task)
	p.remove(marker)
}

func (p *project) extraCommit(string) { p.Commit("extra.txt", p.Git("rev-parse", "HEAD")) }

func (p *project) remove(name string) {
	if err := os.RemoveAll(p.Path(name)); err != nil {
		p.t.Fatalf("%v", err)
	}
}

// removeDamagedEvidence is the remedy that its refusal names. It reports whether there was any.
func (p *project) removeDamagedEvidence() (removed bool) {
	for _, task := range p.log().Tasks {
		file := record(review.EvidenceFile(task.ID))
		content, _ := os.ReadFile(p.Path(file))
		if string(content) == garbage {
			p.remove(file)
			removed = true
		}
	}
	return removed
}
