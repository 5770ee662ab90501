// Package structure checks a plan, and splits it into phases and task files.
//
// A run has two halves. Prepare decides everything, and refuses with nothing written:
// the layout, what becomes of a log that exists (reconcile.go, amend.go), and which reviews
// no longer count. Apply then writes, and keeps a backup of whatever it replaces (apply.go).
package structure

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/review"
	"pocketto/core/format/schedule"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// Options are the flags of `structure`.
type Options struct{ DryRun, Force, Reset, Strict, Amend bool }

// structuring is one run of `structure`.
type structuring struct {
	Options
	*load.Plan
	Layout        layout.Layout
	Warnings      diag.List
	sourceChanged bool
	rebuilt       bool               // the log starts over
	amendment     *execlog.Amendment // set when the log's phases change and its progress stays
	rearrange     bool               // the log is to be written
	spec          *store.Source      // nil when the plan names none that can be read
	change        execlog.TextChange // since the user last approved the texts
	restored      []string           // the task files that were edited
	outdated      []*execlog.Phase   // those that gain a task, or have a finished one reworded
	changes       *layout.Changes
	retired       []string // reviews that no longer count
	backups       []string
}

// Run checks a plan and generates its execution-plan/ folder.
func Run(w *world.World, typed string, options Options) (*Structured, error) {
	site, file, err := locate.FindFile(w, typed)
	if err != nil {
		return nil, err
	}
	var folder *store.Folder
	if !options.DryRun {
		folder, err = site.Lock()
		if err != nil {
			return nil, err
		}
		defer folder.Unlock()
	}
	source, err := locate.ReadPlan(w, file)
	if err != nil {
		return nil, err
	}
	prepared, err := Prepare(site, source, options)
	if err == nil && !options.DryRun {
		err = prepared.Apply(folder)
	}
	if err != nil {
		return nil, err
	}
	return prepared.run.result(), nil
}

// Refusal is why `structure` would refuse, or nil. It writes nothing.
func Refusal(site *locate.Site, source *store.Source, options Options) error {
	_, err := Prepare(site, source, options)
	return err
}

// FileRefusal is Refusal for a plan's file as it was typed.
func FileRefusal(w *world.World, typed string, options Options) error {
	options.DryRun = true
	_, err := Run(w, typed, options)
	return err
}

// Prepared is a run that is decided in full, and has written nothing until it is applied.
type Prepared struct{ run *structuring }

// Layout is the plan's phases and tasks.
func (p *Prepared) Layout() *layout.Layout { return &p.run.Layout }

// IsFirst reports that the plan's folder has no layout yet.
func (p *Prepared) IsFirst() bool { return p.run.Index == nil }

// Apply writes the layout and the log.
func (p *Prepared) Apply(folder *store.Folder) error { return p.run.apply(folder) }

// Warnings are those found so far; Apply may add to them.
func (p *Prepared) Warnings() diag.List { return p.run.Warnings }

// Prepare decides a run for a plan's text, which need not be on disk yet.
func Prepare(site *locate.Site, source *store.Source, options Options) (*Prepared, error) {
	p, graph, findings := schedule.Read(source, options.Strict)
	specFile := ""
	if p != nil {
		spec, err := site.FindSpec(p.Spec, p.SpecPlace)
		if err != nil {
			return nil, err
		}
		findings.Add(spec.Unresolved)
		specFile = spec.File
	}
	if err := findings.Err(); err != nil {
		return nil, err
	}
	log, lost, err := readLog(site, options.Reset)
	if err != nil {
		return nil, err
	}
	run := &structuring{Options: options, Warnings: findings, rebuilt: lost}
	run.Layout = layout.Layout{
		Plan:     p,
		Schedule: graph,
		Hash:     store.Hash(source.Raw),
		Phases:   layout.Extend(nil, graph.Phases()),
	}
	run.Plan, err = load.WithLog(site, log)
	if err != nil {
		return nil, err
	}
	run.spec, err = run.Text(specFile)
	if err != nil {
		return nil, err
	}
	edits, err := run.Edits()
	if err != nil {
		return nil, err
	}
	run.restored = edits.TaskFiles
	run.sourceChanged = !run.Index.Describes(source)
	if log != nil || lost {
		if err := run.reconcileLog(); err != nil {
			return nil, err
		}
	}
	run.changes, err = run.compare(site, layout.Policy{
		SourceChanged: run.sourceChanged || run.rearrange,
		Force:         options.Force || options.Reset,
		Restore:       run.restored,
		Frozen:        run.frozenPhases(),
	})
	if err != nil {
		return nil, err
	}
	run.Warnings.Add(run.changes.Warnings...)
	return &Prepared{run}, run.judgeRewording()
}

// readLog refuses a log that is lost, which means damaged or deleted, unless it is to be reset.
func readLog(site *locate.Site, reset bool) (log *execlog.Log, lost bool, err error) {
	log, err = read.Log(site.W, site.Dir)
	if damaged := diag.Of(err) != nil; damaged && reset {
		return log, true, nil
	}
	if log != nil || err != nil {
		return log, false, err
	}
	// Git's history is searched only for a reset; `log init` does so otherwise.
	if !reset && !site.RanHere() {
		return nil, false, nil
	}
	vanished := site.VanishedLog()
	if vanished != nil && !reset {
		return nil, true, vanished.Refusal
	}
	return nil, vanished != nil, nil
}

// frozenPhases marks the files of the phases that have been reviewed, which must keep their text.
func (r *structuring) frozenPhases() map[string]bool {
	frozen := map[string]bool{}
	if r.Log != nil && !r.rebuilt {
		for _, phase := range r.Log.Phases {
			frozen[phase.File()] = phase.Reviewed()
		}
	}
	return frozen
}

func (r *structuring) retireReviews(id string) {
	r.retired = append(r.retired, review.VerdictFile(id), review.EvidenceFile(id))
}
