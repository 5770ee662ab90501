package checkout

import (
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// GatherClosing reads what `close` is judged by.
func GatherClosing(s *load.Plan) (closing snapshot.Closing, err error) {
	awaiting, err := AwaitingHandoff(s)
	if err != nil {
		return closing, err
	}
	closing.Phase = s.PhaseToClose(awaiting)
	_, _, err = s.Journal()
	if err != nil && s.Log.Status() != execlog.Done {
		return closing, err
	}
	switch {
	case closing.Phase == nil || closing.Hollow():
		return closing, nil
	case s.Log.Stacked():
		closing.Handoff, err = GatherHandoff(s, closing.Phase)
	default:
		err = s.Gather()
	}
	closing.Snapshot = s.Snapshot
	return closing, err
}
