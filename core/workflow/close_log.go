package workflow

import (
	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/journal"
	"pocketto/core/jsondoc"
	"pocketto/core/store"
	"pocketto/core/world"
)

// CloseLog marks a plan DONE once every phase is.
func CloseLog(w *world.World, planDir string) (*diag.Report, error) {
	return withPlan(w, planDir, (*locked).closeLog)
}

func (p *locked) closeLog() (*diag.Report, error) {
	awaiting, err := p.AwaitingHandoff()
	if err != nil {
		return nil, err
	}
	if err := gate.PlanClose(p.Ledger, awaiting).Err(); err != nil {
		return nil, err
	}
	report := &diag.Report{}
	var event *journal.Event
	if p.Log.Status() == execlog.Done {
		j, _, _ := p.Journal()
		event = j.Last(journal.PlanClosed, nil)
	} else if event, err = p.markClosed(report); err != nil {
		return nil, err
	}
	header := p.Log.Header
	report.Warnings.Add(p.IgnoredRecords("phase-1"))
	report.Text.Line("Plan closed on %s: %s in %s.", header.Text("date_completed"), diag.Count(len(p.Log.Tasks), "task"), diag.Count(len(p.Log.Phases), "phase"))
	report.Data = jsondoc.New(
		"planDir", p.Typed, "logPath", p.LogPath(), "status", execlog.Done,
		"dateStarted", header.Get("date_started"), "dateCompleted", header.Get("date_completed"), "phaseCount", len(p.Log.Phases),
		"event", event.Summary(), "dispatch", Dispatch(p.Site, event), "next_actions", p.nextActions(&report.Text), "warnings", nil,
	)
	if p.Log.Stacked() && p.Git != nil {
		branch, _ := p.Git.Branch()
		report.Data.Set("branch", branchResult(branch, "", false, "none"))
	}
	return report, nil
}

func (p *locked) markClosed(report *diag.Report) (*journal.Event, error) {
	today, err := store.Today(p.W)
	if err != nil {
		return nil, err
	}
	event, err := p.raise(report, p.closure)
	if err != nil {
		return nil, err
	}
	p.Log.Header.Set("status", execlog.Done, "date_completed", today)
	return event, p.project(event)
}
