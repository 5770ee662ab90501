package approve

import (
	"cmp"
	"path"

	"pocketto/core/base/store"
	"pocketto/core/command/structure"
	"pocketto/core/format/plan"
	"pocketto/core/model/locate"
)

// approvePlan marks a plan approved once a strict dry run accepts it. A layout
// that exists is kept in step, since the index holds the plan's hash.
func approvePlan(site *locate.Site, file string) (*PlanApproved, error) {
	folder, err := site.Lock()
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	source, err := locate.ReadPlan(site.W, file)
	if err != nil {
		return nil, err
	}
	approved, err := store.Decode(file, plan.AsApproved(source), "PLAN_NOT_UTF8")
	if err != nil {
		return nil, err
	}
	strict := structure.Options{Strict: true}
	prepared, err := structure.Prepare(site, approved, strict)
	if err != nil {
		// An added status line would shift the findings' lines.
		return nil, cmp.Or(structure.Refusal(site, source, strict), err)
	}
	if approved.Raw != source.Raw {
		if err := folder.Write(path.Base(file), approved.Raw); err != nil {
			return nil, err
		}
	}
	if err := site.NoteApproval(approved); err != nil {
		return nil, err
	}
	layout := prepared.Layout()
	result := &PlanApproved{
		Kind:      Plan,
		File:      site.W.Show(file),
		Status:    "approved",
		SHA256:    layout.Hash,
		TaskCount: len(layout.Plan.Tasks),
		Flow:      layout.Schedule.Flow(),
		feature:   layout.Plan.Feature,
	}
	if prepared.IsFirst() {
		result.nextCommand = site.Command("structure", result.File)
	} else if err := prepared.Apply(folder); err != nil {
		return nil, err
	}
	result.Warnings = prepared.Warnings()
	return result, nil
}
