package snapshot

import "pocketto/core/format/execlog"

// Closing is what `close` is judged by.
type Closing struct {
	Phase    *execlog.Phase // nil when no phase is left to close or hand off
	Snapshot *Snapshot      // nil when there is no phase, or it is Hollow
	Handoff  *Handoff       // set with the snapshot, in a stacked plan
}

// Hollow reports a phase that is logged as DONE although a task of it is not.
func (c Closing) Hollow() bool {
	return c.Phase.Status() == execlog.Done && len(c.Phase.Unfinished()) > 0
}

// PhaseToClose is the phase that awaits its handoff, if there is one, and else the open phase. It may be nil.
func (s *Ledger) PhaseToClose(awaiting *execlog.Phase) *execlog.Phase {
	if awaiting != nil || s.Log.Status() == execlog.Done {
		return awaiting
	}
	open := s.Log.Open()
	// Between two phases there is nothing to close, and a repeat must succeed.
	betweenPhases := open != nil && open.Position > 0 && !open.Started()
	if betweenPhases {
		return nil
	}
	return open
}
