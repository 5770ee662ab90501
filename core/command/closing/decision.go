package closing

import (
	"pocketto/core/base/world"
	"pocketto/core/command/progress"
	"pocketto/core/format/execlog"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/decision"
)

// Decision is the question that Close stands for. It names the phase, so that a yes does not cover the next one.
func Decision(w *world.World, planDir string) decision.Decision {
	unnamed := decision.Close("the phase in review", planDir)
	site, err := locate.Find(w, planDir)
	if err != nil {
		return unnamed
	}
	log, _ := read.Log(w, site.Dir)
	if log == nil {
		return unnamed
	}
	phase := log.Open()
	if phase == nil || phase.Status() != execlog.Review {
		return unnamed
	}
	return progress.CloseDecision(w, planDir, phase.File())
}
