package closing

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/command/progress"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/checkout"
	"pocketto/core/rules/gate"
)

// CloseLog marks a plan DONE once every phase is.
func CloseLog(w *world.World, planDir string) (*diag.Report, error) {
	return change.Plan(w, planDir, closeLog)
}

func closeLog(p *change.Locked) (*diag.Report, error) {
	awaiting, err := checkout.AwaitingHandoff(p.Plan)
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
	} else if event, err = markClosed(p, report); err != nil {
		return nil, err
	}
	header := p.Log.Header
	report.Warnings.Add(checkout.IgnoredRecords(p.Plan, "phase-1"))
	report.Text.Line("Plan closed on %s: %s in %s.", header.Text("date_completed"), diag.Count(len(p.Log.Tasks), "task"), diag.Count(len(p.Log.Phases), "phase"))
	report.Data = jsondoc.New(
		"planDir", p.Typed, "logPath", p.LogPath(), "status", execlog.Done,
		"dateStarted", header.Get("date_started"), "dateCompleted", header.Get("date_completed"), "phaseCount", len(p.Log.Phases),
		"event", event.Summary(), "dispatch", change.Dispatch(p.Site, event), "next_actions", p.NextActions(&report.Text), "warnings", nil,
	)
	if p.Log.Stacked() && p.Git != nil {
		branch, _ := p.Git.Branch()
		report.Data.Set("branch", progress.BranchResult(branch, "", false, "none"))
	}
	return report, nil
}

func markClosed(p *change.Locked, report *diag.Report) (*journal.Event, error) {
	today, err := store.Today(p.W)
	if err != nil {
		return nil, err
	}
	event, err := p.Raise(report, p.Closure)
	if err != nil {
		return nil, err
	}
	p.Log.Header.Set("status", execlog.Done, "date_completed", today)
	return event, p.SaveAfter(event)
}
