package load

import (
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/read"
	"pocketto/core/model/snapshot"
)

// ReadCompletion reads what a phase's phase-complete event is made from.
func (s *Plan) ReadCompletion(phase *execlog.Phase, j *journal.Journal) snapshot.Completion {
	source, err := read.Artifact(s.W, s.Dir, phase.File())
	return snapshot.Completion{Journal: j, PhaseFile: source, Unreadable: err}
}
