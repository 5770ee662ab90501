package progress

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/model/locate"
)

// Abandon gives a plan up, whatever its pipeline. With no reason it takes the plan up again.
func Abandon(w *world.World, planDir, reason string) (*diag.Report, error) {
	return change.Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (*diag.Report, error) {
		log, err := site.ReadLog()
		if err != nil {
			return nil, err
		}
		today, err := store.Today(w)
		if err != nil {
			return nil, err
		}
		old, header := log.Status(), log.Header
		switch {
		case old == execlog.Done:
			return nil, diag.Fail("PLAN_CLOSED", "this plan is closed, so it is not active anyway").At(log.Where(header, "status")).Remedy("leave it as it is")
		case reason == "" && old == execlog.Abandoned:
			header.Set("status", execlog.InProgress).Delete("date_abandoned").Delete("abandoned_reason")
		case reason != "" && old != execlog.Abandoned:
			header.Set("status", execlog.Abandoned, "date_abandoned", today, "abandoned_reason", reason)
		}
		if log.Status() != old {
			err = folder.Write(execlog.File, log.Encode())
		}
		report := &diag.Report{Data: jsondoc.New(
			"planDir", site.Typed, "logPath", site.LogPath(), "oldStatus", old, "status", log.Status(), "reason", header.Get("abandoned_reason"),
		)}
		describeMove(&report.Text, site.ID(), old, log.Status(), header.Text("abandoned_reason"))
		return report, err
	})
}
