package progress

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/model/locate"
	"pocketto/core/rules/gate"
)

// Abandoned is the result of `abandon`, also when it takes the plan up again.
type Abandoned struct {
	diag.Outcome
	PlanDir   string `json:"planDir"`
	LogPath   string `json:"logPath"`
	OldStatus string `json:"oldStatus"`
	Status    string `json:"status"`
	Reason    string `json:"reason" empty:"null"`

	planID string
}

// Print gives the text.
func (r *Abandoned) Print(text *diag.Text) {
	printMove(text, r.planID, r.OldStatus, r.Status, r.Reason)
}

// Abandon gives a plan up, whatever its pipeline. With no reason it takes the plan up again.
func Abandon(w *world.World, planDir, reason string) (*Abandoned, error) {
	return change.Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (*Abandoned, error) {
		log, err := site.ReadLog()
		if err != nil {
			return nil, err
		}
		today, err := store.Today(w)
		if err != nil {
			return nil, err
		}
		if refusal := gate.Abandon(log); refusal != nil {
			return nil, refusal
		}
		old := log.Status()
		switch {
		case reason == "" && old == execlog.Abandoned:
			log.TakeUp()
		case reason != "" && old != execlog.Abandoned:
			log.Abandon(today, reason)
		}
		if log.Status() != old {
			err = folder.Write(execlog.File, log.Encode())
		}
		return &Abandoned{
			PlanDir:   site.Typed,
			LogPath:   site.LogPath(),
			OldStatus: old,
			Status:    log.Status(),
			Reason:    log.AbandonedReason(),
			planID:    site.ID(),
		}, err
	})
}
