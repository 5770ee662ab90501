// Package structure checks a plan, and splits it into phases and task files.
package structure

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/layout"
	"pocketto/core/format/review"
	"pocketto/core/format/schedule"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// Options are the flags of `structure`.
type Options struct{ DryRun, Force, Reset, Strict, Amend bool }

// structuring is one run of `structure`, decided in full before anything is written.
type structuring struct {
	Options
	*load.Plan
	Layout        layout.Layout
	sourceChanged bool
	rebuilt       bool       // the log starts over
	amendment     *amendment // set when the log's phases change and its progress stays
	rearrange     bool       // the log is to be written
	changes       *layout.Changes
	retired       []string // reviews that no longer count
	backups       []string
	Warnings      diag.List
}

// Run checks a plan and generates its execution-plan/ folder.
func Run(w *world.World, typed string, options Options) (*diag.Report, error) {
	site, file, err := locate.FindFile(w, typed)
	if err != nil {
		return nil, err
	}
	var folder *store.Folder
	if !options.DryRun {
		if folder, err = site.Lock(); err != nil {
			return nil, err
		}
		defer folder.Unlock()
	}
	source, err := locate.ReadPlan(w, file)
	if err != nil {
		return nil, err
	}
	run, err := PrepareStructure(site, source, options)
	if err == nil && !options.DryRun {
		err = run.Apply(folder)
	}
	if err != nil {
		return nil, err
	}
	return run.report(), nil
}

// Refusal is why `structure` would refuse, or nil. It writes nothing.
func Refusal(site *locate.Site, source *store.Source, options Options) error {
	_, err := PrepareStructure(site, source, options)
	return err
}

func PrepareStructure(site *locate.Site, source *store.Source, options Options) (*structuring, error) {
	p, graph, findings := schedule.Read(source, options.Strict)
	if p != nil {
		spec, err := site.FindSpec(p.Spec, p.SpecPlace)
		if err != nil {
			return nil, err
		}
		findings.Add(spec.Unresolved)
	}
	if err := findings.Err(); err != nil {
		return nil, err
	}
	log, err := read.Log(site.W, site.Dir)
	if err != nil && (!options.Reset || diag.Of(err) == nil) {
		return nil, err
	}
	unreadable := err != nil
	// Git's history is searched only for a reset; `log init` does so otherwise.
	if log == nil && !unreadable && (options.Reset || site.RanHere()) {
		vanished := site.VanishedLog()
		if unreadable = vanished != nil; unreadable && !options.Reset {
			return nil, vanished.Refusal
		}
	}
	run := &structuring{Options: options, Warnings: findings, rebuilt: unreadable}
	run.Layout = layout.Layout{Plan: p, Schedule: graph, Hash: store.Hash(source.Raw), Phases: layout.Extend(nil, graph.Phases())}
	if run.Plan, err = load.WithLog(site, log); err != nil {
		return nil, err
	}
	run.sourceChanged = !run.Index.Describes(source)
	if log != nil || run.rebuilt {
		if err := run.reconcileLog(); err != nil {
			return nil, err
		}
	}
	policy := layout.Policy{SourceChanged: run.sourceChanged || run.rearrange, Force: options.Force || options.Reset, Frozen: map[string]bool{}}
	if log != nil && !run.rebuilt {
		for _, phase := range log.Phases {
			policy.Frozen[phase.File()] = phase.Reviewed()
		}
	}
	if run.changes, err = run.compare(site, policy); err != nil {
		return nil, err
	}
	run.Warnings.Add(run.changes.Warnings...)
	return run, run.judgeRewording()
}

// judgeRewording protects finished work, and drops the reviews of packets that change.
func (r *structuring) judgeRewording() error {
	if r.Log == nil || r.Reset {
		return nil
	}
	var finished []string
	for _, id := range r.changes.Reworded {
		if task := r.Log.Task(id); task != nil && task.IsDone() && !r.rebuilt {
			finished = append(finished, id)
		} else {
			r.retired = append(r.retired, review.VerdictFile(id), review.EvidenceFile(id))
		}
	}
	if finished == nil {
		return nil
	}
	place := r.Layout.Plan.Task(finished[0]).Place
	if r.Amend {
		return altersFinished("the packet of %s is changed", diag.Some(finished)).At(place).
			Remedy("undo that edit and add a task for the new work; a mere rewording goes in by itself, with `structure` and no --amend")
	}
	r.Warnings.Add(diag.Warn("finished-task-reworded", "the packet of %s changed after it was DONE; no audit has seen the new text", diag.Some(finished)).At(place).
		Remedy("if it asks for more work, add a task for that and use --amend"))
	return nil
}

func (r *structuring) Apply(folder *store.Folder) error {
	if r.Reset && r.rebuilt {
		if err := r.startOver(folder); err != nil {
			return err
		}
	}
	var dropped []string
	for _, file := range r.retired {
		backup, err := folder.Retire(file)
		if err != nil {
			return err
		}
		if backup != "" {
			r.backups, dropped = append(r.backups, backup), append(dropped, file)
		}
	}
	if dropped != nil {
		r.Warnings.Add(diag.Warn("reviews-retired", "these no longer count, and were moved to %s/: %s", store.BackupDir, diag.Some(dropped)).In(r.Dir))
	}
	backups, err := writeLayout(folder, r.changes, func() error { return r.saveLog(folder) })
	r.backups = append(r.backups, backups...)
	if r.Log != nil && err == nil {
		r.KeepTexts()
	}
	return err
}

func (r *structuring) report() *diag.Report {
	l, p := r.Layout, r.Layout.Plan
	report := &diag.Report{Warnings: r.Warnings}
	action := "single"
	if len(l.Phases) > 1 {
		action = "split"
	}
	report.Text.Line("%s: %s in %s", p.Feature, diag.Count(len(p.Tasks), "task"), diag.Count(len(l.Phases), "phase"))
	report.Text.Line("Flow: %s", l.Schedule.Flow())
	depths := jsondoc.New()
	for depth, level := range l.Schedule.Levels {
		depths.Members = append(depths.Members, jsondoc.Member{Key: strconv.Itoa(depth), Value: schedule.IDs(level)})
	}
	phases := make([]*jsondoc.Object, len(l.Phases))
	for i, phase := range l.Phases {
		ids := schedule.IDs(phase.Tasks)
		phases[i] = jsondoc.New("phase", i+1, "name", phase.Name(), "tasks", ids, "file", phase.File, "path", r.Path(phase.File))
		report.Text.Line("Phase %d: %s (%s)", i+1, strings.Join(ids, ", "), phase.File)
	}
	report.Data = jsondoc.New(
		"feature", p.Feature, "date", p.Date, "spec", p.Spec, "sha256", l.Hash,
		"sourceChanged", r.sourceChanged, "layoutIncomplete", r.changes.Incomplete,
		"taskCount", len(p.Tasks), "threshold", schedule.MaxPhase+1, "action", action,
		"dryRun", r.DryRun, "force", r.Force, "reset", r.Reset, "logRebuilt", r.rebuilt && !r.DryRun,
		"executionFlow", l.Schedule.Flow(), "phaseCount", len(l.Phases), "depthTable", depths, "phases", phases,
		"planFile", p.Source.Path, "execPlanDir", r.Path(layout.Dir), "files", r.changes.Files(), "backups", r.backups,
	)
	if r.Amend {
		report.Data.Set("amendment", r.describeAmendment(&report.Text))
	}
	r.describeWrites(&report.Text)
	return report
}

func (r *structuring) describeWrites(text *diag.Text) {
	folder, count := r.W.Show(r.Path(layout.Dir)), len(r.changes.Files())
	switch {
	case count == 0:
		text.Line("%s is up to date.", folder)
	case r.DryRun:
		text.Line("Dry run: would write %s to %s.", diag.Count(count, "file"), folder)
	default:
		text.Line("Wrote %s to %s.", diag.Count(count, "file"), folder)
	}
	if r.rebuilt && r.DryRun {
		text.Line("The log would start over.")
	} else if r.rebuilt {
		text.Line("The log starts over.")
	}
	if len(r.backups) > 0 {
		text.Line("Kept %s in %s.", diag.Count(len(r.backups), "earlier file"), r.W.Show(r.Path(store.BackupDir)))
	}
}
