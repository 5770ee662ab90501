package progress

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// Init starts a plan's log. With one there already, it only fills in phases
// that list no tasks. Branches is the value of --phase-branches, or empty.
func Init(w *world.World, planDir, branches string) (*diag.Report, error) {
	return change.Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (*diag.Report, error) {
		log, err := read.Log(w, site.Dir)
		if err != nil {
			return nil, err
		}
		snapshot, err := load.WithLog(site, log)
		if err != nil {
			return nil, err
		}
		if log == nil {
			return start((&change.Locked{Plan: snapshot, Folder: folder}), branches)
		}
		return resume((&change.Locked{Plan: snapshot, Folder: folder}), branches)
	})
}

func start(p *change.Locked, branches string) (*diag.Report, error) {
	if vanished := p.VanishedLog(); vanished != nil && !onlyChangesBranches(p, vanished, branches) {
		return nil, vanished.Refusal
	}
	outlines, fromHeadings, err := p.Outlines()
	if err != nil {
		return nil, err
	}
	if p.Log, err = change.NewLog(p.Site); err != nil {
		return nil, err
	}
	p.Log.Arrange(outlines, fromHeadings)
	report := &diag.Report{}
	if refusal := p.NeedGit(); refusal != nil {
		report.Warnings.Add(refusal.AsWarning())
	}
	source := "flag"
	if branches == "" {
		branches, source = "none", "default"
		if registration, problem := read.Registration(p.W, p.Root); problem != nil {
			report.Warnings.Add(problem.AsWarning())
		} else if registration != nil && registration.PhaseBranches != "" {
			branches, source = registration.PhaseBranches, "registration"
		}
	}
	var branch *jsondoc.Object
	if branches == "stacked" {
		if branch, err = startStack(p); err != nil {
			return nil, err
		}
		report.Warnings.Add(checkout.IgnoredRecords(p.Plan, "phase-1"))
	}
	p.KeepTexts()
	if err := p.SaveLog(); err != nil {
		return nil, err
	}
	report.Data = jsondoc.New(
		"planDir", p.Typed, "logPath", p.LogPath(), "planType", p.Log.Header.Text("plan_type"), "migrated", false,
		"phaseCount", len(p.Log.Phases), "phases", p.Log.Get("phases"),
		"phase_branches", jsondoc.New("mode", branches, "source", source), "branch", branch, "warnings", nil, "next_actions", []any{},
	)
	report.Text.Line("Started %s", p.LogPath())
	if branch != nil {
		report.Text.Line("On the branch %s, stacked on %s", p.Log.Phases[0].Branch(), branch.Text("from"))
	}
	describePhases(&report.Text, p.Log)
	return report, nil
}

// onlyChangesBranches recognises a log that was deleted, before any work, in order to choose the other branch strategy.
func onlyChangesBranches(p *change.Locked, vanished *locate.Vanished, branches string) bool {
	old := execlog.Parse(vanished.Content)
	if old == nil || branches == "" || (branches == "stacked") == old.Stacked() || old.HasProgress() {
		return false
	}
	before, err := load.WithLog(p.Site, old)
	return err == nil && before.Gather() == nil && len(before.History.Stray()) == 0 && before.LostFailures() == nil
}

func resume(p *change.Locked, branches string) (*diag.Report, error) {
	if branches != "" && (branches == "stacked") != p.Log.Stacked() {
		return nil, diag.Fail("PHASE_BRANCHES_LOCKED", "the branch strategy was chosen when the log was started, and is not %s", branches).
			At(p.Log.Where(p.Log.Header, "phase_branches")).Remedy("leave --phase-branches out; or, if no task has started, delete log.json and repeat the command")
	}
	if err := p.Usable(p.Log); err != nil {
		return nil, err
	}
	migrated, err := fillEmptyPhases(p)
	if err == nil && migrated {
		err = p.SaveLog()
	}
	if err != nil {
		return nil, err
	}
	report := &diag.Report{Data: jsondoc.New(
		"planDir", p.Typed, "logPath", p.LogPath(), "migrated", migrated,
		"phaseCount", len(p.Log.Phases), "phases", p.Log.Get("phases"), "duplicateDoneShas", sharedCommits(p.Log),
	)}
	report.Text.Line("Resuming %s", p.LogPath())
	describePhases(&report.Text, p.Log)
	return report, nil
}

func fillEmptyPhases(p *change.Locked) (filled bool, err error) {
	if !slices.ContainsFunc(p.Log.Phases, func(phase *execlog.Phase) bool { return len(phase.Tasks) == 0 }) {
		return false, nil
	}
	outlines, fromHeadings, err := p.Outlines()
	if err != nil {
		return false, err
	}
	for _, outline := range outlines {
		phase := p.Log.FindPhase(outline.File)
		if phase == nil && len(outlines) == len(p.Log.Phases) {
			phase = p.Log.Phases[slices.IndexFunc(outlines, func(o execlog.Outline) bool { return o.File == outline.File })]
		}
		if phase == nil || len(phase.Tasks) > 0 {
			continue
		}
		status := execlog.Waiting
		if phase.Status() == execlog.Done {
			status = execlog.Done
		}
		for _, entry := range outline.Tasks {
			if p.Log.Task(entry.ID) == nil {
				phase.Append("tasks", entry.Object(status, fromHeadings))
				filled = true
			}
		}
	}
	p.Log.Refresh()
	return filled, nil
}

// sharedCommits maps each phase's file to the commits that its tasks share, or is nil.
func sharedCommits(log *execlog.Log) *jsondoc.Object {
	shared := jsondoc.New()
	for _, phase := range log.Phases {
		byCommit := map[string][]string{}
		for _, task := range phase.Tasks {
			if commit := task.Commit(); commit != "" {
				if byCommit[commit] = append(byCommit[commit], task.ID); len(byCommit[commit]) > 1 {
					shared.EnsureChild(phase.File()).Set(commit, byCommit[commit])
				}
			}
		}
	}
	if len(shared.Members) == 0 {
		return nil
	}
	return shared
}

func describePhases(text *diag.Text, log *execlog.Log) {
	for _, phase := range log.Phases {
		text.Line("Phase %d: %s (%s)", phase.Order(), phase.Status(), phase.File())
		for _, task := range phase.Tasks {
			text.Line("  %-4s %-8s %s", task.ID, task.Status(), strings.TrimSpace(task.Name()+" "+git.Short(task.Commit())))
		}
	}
}
