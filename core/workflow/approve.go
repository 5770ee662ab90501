package workflow

import (
	"path"

	"pocketto/core/diag"
	"pocketto/core/jsondoc"
	"pocketto/core/plan"
	"pocketto/core/state"
	"pocketto/core/store"
)

// ApprovePlan marks a plan approved once a strict dry run accepts it. A layout
// that exists is kept in step, since the index holds the plan's hash.
func ApprovePlan(site *state.Site, file string) (*diag.Report, error) {
	folder, err := site.Lock()
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	source, err := state.ReadPlan(site.W, file)
	if err != nil {
		return nil, err
	}
	options := StructureOptions{Strict: true}
	approved, err := store.Decode(file, plan.AsApproved(source), "PLAN_NOT_UTF8")
	if err != nil {
		return nil, err
	}
	run, err := prepareStructure(site, approved, options)
	if err != nil {
		// An added status line would shift the findings' lines.
		if unchanged := StructureRefusal(site, source, options); unchanged != nil {
			return nil, unchanged
		}
		return nil, err
	}
	if approved.Raw != source.Raw {
		if err := folder.Write(path.Base(file), approved.Raw); err != nil {
			return nil, err
		}
	}
	if err := site.NoteApproval(approved); err != nil {
		return nil, err
	}
	report := &diag.Report{}
	report.Text.Line("Approved: %s", run.layout.Plan.Feature)
	if run.Index == nil {
		report.Text.Line("Next: %s", site.Command("structure", site.W.Show(file)))
	} else if err := run.apply(folder); err != nil {
		return nil, err
	}
	report.Warnings = run.warnings
	report.Data = jsondoc.New(
		"kind", "plan", "file", site.W.Show(file), "status", "approved", "sha256", run.layout.Hash,
		"taskCount", len(run.layout.Plan.Tasks), "executionFlow", run.layout.Schedule.Flow(),
	)
	return report, nil
}
