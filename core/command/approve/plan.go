package approve

import (
	"path"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/command/structure"
	"pocketto/core/format/plan"
	"pocketto/core/model/locate"
)

// ApprovePlan marks a plan approved once a strict dry run accepts it. A layout
// that exists is kept in step, since the index holds the plan's hash.
func ApprovePlan(site *locate.Site, file string) (*diag.Report, error) {
	folder, err := site.Lock()
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	source, err := locate.ReadPlan(site.W, file)
	if err != nil {
		return nil, err
	}
	options := structure.Options{Strict: true}
	approved, err := store.Decode(file, plan.AsApproved(source), "PLAN_NOT_UTF8")
	if err != nil {
		return nil, err
	}
	run, err := structure.PrepareStructure(site, approved, options)
	if err != nil {
		// An added status line would shift the findings' lines.
		if unchanged := structure.Refusal(site, source, options); unchanged != nil {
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
	report.Text.Line("Approved: %s", run.Layout.Plan.Feature)
	if run.Index == nil {
		report.Text.Line("Next: %s", site.Command("structure", site.W.Show(file)))
	} else if err := run.Apply(folder); err != nil {
		return nil, err
	}
	report.Warnings = run.Warnings
	report.Data = jsondoc.New(
		"kind", "plan", "file", site.W.Show(file), "status", "approved", "sha256", run.Layout.Hash,
		"taskCount", len(run.Layout.Plan.Tasks), "executionFlow", run.Layout.Schedule.Flow(),
	)
	return report, nil
}
