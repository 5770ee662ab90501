package progress

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/rules/gate"
)

// Corrected is the result of `log update --correction`.
type Corrected struct {
	diag.Outcome
	PlanDir    string     `json:"planDir"`
	PhaseFile  string     `json:"phaseFile"`
	Level      Level      `json:"level"`
	Correction Correction `json:"correction"`
}

// Correction is a commit that fixes finished work, and the tasks that it touches.
type Correction struct {
	Commit   string   `json:"sha"`
	Files    []string `json:"files"`
	Affected []string `json:"affectedTasks"`
	Bleed    []string `json:"bleed"`                // those affected beside the task that it is for
	Skipped  bool     `json:"skipped,omitempty"`    // it changes no file
	Repeated *bool    `json:"idempotent,omitempty"` // absent when skipped

	fileCount int // Files may be only the first
}

// Print gives the text.
func (r *Corrected) Print(text *diag.Text) {
	c := r.Correction
	switch {
	case c.Skipped:
		text.Line("%s changes no file, so nothing was recorded.", git.Short(c.Commit))
	case *c.Repeated:
		text.Line("Correction %s is already recorded.", git.Short(c.Commit))
	default:
		text.Line("Recorded correction %s (%s). To be reviewed again: %s",
			git.Short(c.Commit), diag.Count(c.fileCount, "file"), strings.Join(c.Affected, ", "))
	}
}

// Correct records a commit that fixes finished work. ForTask may be empty.
func Correct(w *world.World, planDir, phaseFile, revision, forTask string) (*Corrected, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*Corrected, error) {
		phase, err := p.FindPhase(phaseFile)
		if err != nil {
			return nil, err
		}
		task, err := p.FindTask(forTask)
		if forTask != "" && err != nil {
			return nil, err
		}
		if err := p.Gather(revision); err != nil {
			return nil, err
		}
		correction, err := correct(p, phase, revision, task)
		return &Corrected{PlanDir: p.Typed, PhaseFile: phase.File(), Level: CorrectionLevel, Correction: correction}, err
	})
}

func correct(p *change.Locked, phase *execlog.Phase, revision string, task *execlog.Task) (Correction, error) {
	if refusal := p.NeedGit(); refusal != nil {
		return Correction{}, refusal
	}
	h := p.History
	commit := h.Resolve(revision)
	if earlier := gate.RecordedCorrection(p.Snapshot, commit); earlier != nil {
		shown := showCorrection(h, earlier, commit)
		shown.Repeated = new(true)
		return shown, nil
	}
	files := h.Changed(commit)
	if h.Live(commit) && !h.BeforePlan(commit) && len(files) == 0 {
		return Correction{Commit: commit, Skipped: true}, nil
	}
	if err := gate.Correction(p.Snapshot, phase, revision, task).Err(); err != nil {
		return Correction{}, err
	}
	correction := phase.NewCorrection(commit, files, task)
	phase.AddCorrection(correction, h.Affected(correction))
	shown := showCorrection(h, correction, commit)
	shown.Repeated, shown.fileCount = new(false), len(files)
	return shown, p.SaveLog()
}

func showCorrection(h *history.History, correction *execlog.Correction, commit string) Correction {
	shown := Correction{Commit: commit, Files: correction.ListedFiles(), Affected: h.Affected(correction)}
	if forTask := correction.ForTask(); forTask != "" {
		shown.Bleed = slices.DeleteFunc(slices.Clone(shown.Affected), func(id string) bool { return id == forTask })
	}
	return shown
}
