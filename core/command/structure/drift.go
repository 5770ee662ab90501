package structure

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
)

// Drifted is how far a plan's folder has come apart from its text.
type Drifted struct {
	Difference  string        // between the plan's graph and the log's
	Unamendable *diag.Finding // why --amend would refuse that difference
	Files       []string      // that `structure` would write
	Edited      diag.List     // task files that it would leave, with a warning
}

// Drift compares as `structure` does, for a plan that is parsed already. The log may be nil.
func Drift(site *locate.Site, p *plan.Plan, graph *schedule.Schedule, log *execlog.Log) (drifted Drifted, err error) {
	run := &structuring{Layout: layout.Layout{Plan: p, Schedule: graph, Phases: layout.Extend(nil, graph.Phases())}}
	run.Plan, err = load.WithLog(site, log)
	if err != nil {
		return drifted, err
	}
	if log != nil {
		drifted.Difference = run.graphDifference()
		if drifted.Difference != "" {
			drifted.Unamendable = diag.Of(run.amend()).Lead()
			return drifted, nil
		}
		run.keepPhases()
	}
	policy := layout.Policy{SourceChanged: !run.Index.Describes(p.Source), Frozen: run.frozenPhases()}
	changes, err := run.compare(site, policy)
	if err == nil {
		drifted.Files, drifted.Edited = changes.Files(), changes.Warnings
	}
	return drifted, err
}
