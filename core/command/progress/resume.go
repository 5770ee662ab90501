package progress

import (
	"maps"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/rules/gate"
)

// Resumed is the result of `log init` for a plan that has a log.
type Resumed struct {
	diag.Outcome
	PlanDir    string            `json:"planDir"`
	LogPath    string            `json:"logPath"`
	Migrated   bool              `json:"migrated"` // tasks were filled in
	PhaseCount int               `json:"phaseCount"`
	Phases     []*jsondoc.Object `json:"phases"`

	// SharedCommits lists, by a phase's file and then by commit, the tasks that were logged at the same one.
	SharedCommits map[string]map[string][]string `json:"duplicateDoneShas" empty:"null"`

	log *execlog.Log
}

// Print gives the text.
func (r *Resumed) Print(text *diag.Text) {
	text.Line("Resuming %s", r.LogPath)
	printPhases(text, r.log)
}

func resume(p *change.Locked, asked BranchMode) (*Resumed, error) {
	if refusal := gate.BranchStrategy(p.Log, string(asked)); refusal != nil {
		return nil, refusal
	}
	if err := p.Usable(p.Log); err != nil {
		return nil, err
	}
	filled, err := fillEmptyPhases(p)
	if err == nil && filled {
		err = p.SaveLog()
	}
	if err != nil {
		return nil, err
	}
	return &Resumed{
		PlanDir:       p.Typed,
		LogPath:       p.LogPath(),
		Migrated:      filled,
		PhaseCount:    len(p.Log.Phases),
		Phases:        p.Log.StoredPhases(),
		SharedCommits: sharedCommits(p.Log),
		log:           p.Log,
	}, nil
}

func fillEmptyPhases(p *change.Locked) (filled bool, err error) {
	isEmpty := func(phase *execlog.Phase) bool { return len(phase.Tasks) == 0 }
	if !slices.ContainsFunc(p.Log.Phases, isEmpty) {
		return false, nil
	}
	outlines, fromHeadings, err := p.Outlines()
	if err != nil {
		return false, err
	}
	for _, outline := range outlines {
		phase := p.Log.FindPhase(outline.File)
		if phase == nil && len(outlines) == len(p.Log.Phases) {
			position := slices.IndexFunc(outlines, func(o execlog.Outline) bool { return o.File == outline.File })
			phase = p.Log.Phases[position]
		}
		if phase == nil || !isEmpty(phase) {
			continue
		}
		status := execlog.Waiting
		if phase.Status() == execlog.Done {
			status = execlog.Done
		}
		for _, entry := range outline.Tasks {
			if p.Log.Task(entry.ID) == nil {
				phase.AddTask(entry, status, fromHeadings)
				filled = true
			}
		}
	}
	p.Log.Refresh()
	return filled, nil
}

func sharedCommits(log *execlog.Log) map[string]map[string][]string {
	shared := map[string]map[string][]string{}
	for _, phase := range log.Phases {
		byCommit := map[string][]string{}
		for _, task := range phase.Tasks {
			byCommit[task.Commit()] = append(byCommit[task.Commit()], task.ID)
		}
		maps.DeleteFunc(byCommit, func(commit string, ids []string) bool { return commit == "" || len(ids) == 1 })
		if len(byCommit) > 0 {
			shared[phase.File()] = byCommit
		}
	}
	return shared
}
