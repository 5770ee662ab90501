package structure

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/schedule"
)

// Structured is the result of `structure`.
type Structured struct {
	diag.Outcome
	Feature          string           `json:"feature"`
	Date             string           `json:"date"`
	Spec             string           `json:"spec"`
	SHA256           string           `json:"sha256"`
	SourceChanged    bool             `json:"sourceChanged"`
	LayoutIncomplete bool             `json:"layoutIncomplete"`
	TaskCount        int              `json:"taskCount"`
	Threshold        int              `json:"threshold"` // the number of tasks from which a plan is split
	Action           Action           `json:"action"`
	DryRun           bool             `json:"dryRun"`
	Force            bool             `json:"force"`
	Reset            bool             `json:"reset"`
	LogRebuilt       bool             `json:"logRebuilt"`
	Flow             string           `json:"executionFlow"`
	PhaseCount       int              `json:"phaseCount"`
	Depths           map[int][]string `json:"depthTable"` // the tasks at each depth of the graph
	Phases           []Phase          `json:"phases"`
	PlanFile         string           `json:"planFile"`
	LayoutDir        string           `json:"execPlanDir"`
	Files            []string         `json:"files"`
	Backups          []string         `json:"backups"`
	Amendment        *Amendment       `json:"amendment,omitempty"` // with --amend

	logStartsOver                  bool // also in a dry run
	shownLayoutDir, shownBackupDir string
}

// Action is whether the plan was split into phases.
type Action string

// A plan has one phase, or several.
const (
	Single Action = "single"
	Split  Action = "split"
)

// Phase is a phase of the layout.
type Phase struct {
	Number int      `json:"phase"`
	Name   string   `json:"name"`
	Tasks  []string `json:"tasks"`
	File   string   `json:"file"` // from the plan's folder
	Path   string   `json:"path"`
}

// Amendment is how the tasks changed, with those whose packet alone did.
type Amendment struct {
	execlog.Amendment
	Edited []string `json:"edited"`
}

func (r *structuring) result() *Structured {
	l, p := r.Layout, r.Layout.Plan
	result := &Structured{
		Outcome:          diag.Outcome{Warnings: r.Warnings},
		Feature:          p.Feature,
		Date:             p.Date,
		Spec:             p.Spec,
		SHA256:           l.Hash,
		SourceChanged:    r.sourceChanged,
		LayoutIncomplete: r.changes.Incomplete,
		TaskCount:        len(p.Tasks),
		Threshold:        schedule.MaxPhase + 1,
		Action:           Single,
		DryRun:           r.DryRun,
		Force:            r.Force,
		Reset:            r.Reset,
		LogRebuilt:       r.rebuilt && !r.DryRun,
		Flow:             l.Schedule.Flow(),
		PhaseCount:       len(l.Phases),
		Depths:           map[int][]string{},
		PlanFile:         p.Source.Path,
		LayoutDir:        r.Path(layout.Dir),
		Files:            r.changes.Files(),
		Backups:          r.backups,
		logStartsOver:    r.rebuilt,
		shownLayoutDir:   r.W.Show(r.Path(layout.Dir)),
		shownBackupDir:   r.W.Show(r.Path(store.BackupDir)),
	}
	if len(l.Phases) > 1 {
		result.Action = Split
	}
	for depth, level := range l.Schedule.Levels {
		result.Depths[depth] = schedule.IDs(level)
	}
	for i, phase := range l.Phases {
		result.Phases = append(result.Phases, Phase{
			Number: i + 1,
			Name:   phase.Name(),
			Tasks:  schedule.IDs(phase.Tasks),
			File:   phase.File,
			Path:   r.Path(phase.File),
		})
	}
	if r.Amend {
		result.Amendment = &Amendment{Edited: r.change.Edited}
		if r.amendment != nil {
			result.Amendment.Amendment = *r.amendment
		}
	}
	return result
}

// Print gives the text.
func (r *Structured) Print(text *diag.Text) {
	text.Line("%s: %s in %s", r.Feature, diag.Count(r.TaskCount, "task"), diag.Count(r.PhaseCount, "phase"))
	text.Line("Flow: %s", r.Flow)
	for _, phase := range r.Phases {
		text.Line("Phase %d: %s (%s)", phase.Number, strings.Join(phase.Tasks, ", "), phase.File)
	}
	if r.Amendment != nil {
		r.Amendment.print(text)
	}
	r.printWrites(text)
}

func (a *Amendment) print(text *diag.Text) {
	list := func(label string, ids []string) {
		if len(ids) > 0 {
			text.Line("%s: %s", label, strings.Join(ids, ", "))
		}
	}
	list("Added", a.Added)
	list("Dropped", a.Dropped)
	list("Edited", a.Edited)
	list("New dependencies", a.Rewired)
	list("In another phase", a.Moved)
}

func (r *Structured) printWrites(text *diag.Text) {
	files := diag.Count(len(r.Files), "file")
	switch {
	case len(r.Files) == 0:
		text.Line("%s is up to date.", r.shownLayoutDir)
	case r.DryRun:
		text.Line("Dry run: would write %s to %s.", files, r.shownLayoutDir)
	default:
		text.Line("Wrote %s to %s.", files, r.shownLayoutDir)
	}
	if r.LogRebuilt {
		text.Line("The log starts over.")
	} else if r.logStartsOver {
		text.Line("The log would start over.")
	}
	if len(r.Backups) > 0 {
		text.Line("Kept %s in %s.", diag.Count(len(r.Backups), "earlier file"), r.shownBackupDir)
	}
}
