package guard

import (
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
)

const notItsOwnAuthor = "An implementer changes neither the plan, the spec nor .pocket/config.json. " +
	"If one of them is wrong, leave it, and report BLOCKED with the change that it needs."

// setsTheTerms reports a file that says what an implementer must do, or how that is tested.
func (j *judge) setsTheTerms(file string) bool {
	lower := strings.ToLower(file)
	switch {
	case strings.HasSuffix(lower, "/.pocket/config.json"):
		return true
	case strings.HasSuffix(lower, "/.pocket"):
		return j.stat(world.Join(file, "config.json")).Exists()
	case strings.Contains(lower, "/"+store.Artifacts+"/spec/"), strings.Contains(lower, "/"+store.Artifacts+"/plans/"):
		return strings.HasSuffix(lower, ".md") || j.stat(file).IsDir() && j.holdsJournal(file)
	}
	return strings.HasSuffix(lower, ".md") && j.isBoundElsewhere(file)
}

// isBoundElsewhere knows a plan or a spec that lies outside docs/pocket.
func (j *judge) isBoundElsewhere(file string) bool {
	sites, _ := locate.Plans(j.w, j.workDir)
	if dir := world.Parent(file); j.isPlan(dir) {
		if site, err := locate.At(j.w, dir); err == nil {
			sites = append(sites, site)
		}
	}
	for _, site := range sites {
		s, err := load.Usable(site)
		if err != nil || !s.Running() {
			continue
		}
		source, _ := s.SourcePlan(s.Index)
		if file == source || file == s.Spec.File {
			return true
		}
	}
	return false
}
