package progress

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/events/emit"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/gate"
)

// Started is the result of `log init` for a plan that had no log.
type Started struct {
	diag.Outcome
	PlanDir     string            `json:"planDir"`
	LogPath     string            `json:"logPath"`
	PlanType    string            `json:"planType"`
	Migrated    bool              `json:"migrated"`
	PhaseCount  int               `json:"phaseCount"`
	Phases      []*jsondoc.Object `json:"phases"`
	Strategy    BranchStrategy    `json:"phase_branches"`
	Branch      *change.Branch    `json:"branch"`
	Shown       []diag.Shown      `json:"warnings"` // the envelope fills it; it holds the key's place
	NextActions emit.NextActions  `json:"next_actions"`

	log *execlog.Log
}

// BranchStrategy is whether each phase gets a branch, and who said so.
type BranchStrategy struct {
	Mode   BranchMode     `json:"mode"`
	Source StrategySource `json:"source"`
}

// BranchMode is a value of --phase-branches.
type BranchMode string

// The phases have a branch each, or share the one that is checked out.
const (
	Stacked    BranchMode = "stacked"
	NoBranches BranchMode = "none"
)

// StrategySource is where a branch strategy was chosen.
type StrategySource string

// The sources of a branch strategy; the first that gives one wins.
const (
	FromFlag         StrategySource = "flag"
	FromRegistration StrategySource = "registration"
	ByDefault        StrategySource = "default"
)

// Print gives the text.
func (r *Started) Print(text *diag.Text) {
	text.Line("Started %s", r.LogPath)
	if r.Branch != nil {
		text.Line("On the branch %s, stacked on %s", r.log.Phases[0].Branch(), r.Branch.From)
	}
	printPhases(text, r.log)
}

func printPhases(text *diag.Text, log *execlog.Log) {
	for _, phase := range log.Phases {
		text.Line("Phase %d: %s (%s)", phase.Order(), phase.Status(), phase.File())
		for _, task := range phase.Tasks {
			nameAndCommit := strings.TrimSpace(task.Name() + " " + git.Short(task.Commit()))
			text.Line("  %-4s %-8s %s", task.ID, task.Status(), nameAndCommit)
		}
	}
}

// Init starts a plan's log, and returns Started. With one there already, it only fills in
// phases that list no tasks, and returns Resumed. Branches is the value of --phase-branches, or empty.
func Init(w *world.World, planDir, branches string) (diag.Result, error) {
	return change.Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (diag.Result, error) {
		log, err := read.Log(w, site.Dir)
		if err != nil {
			return nil, err
		}
		plan, err := load.WithLog(site, log)
		if err != nil {
			return nil, err
		}
		p := &change.Locked{Plan: plan, Folder: folder}
		if log == nil {
			return start(p, BranchMode(branches))
		}
		return resume(p, BranchMode(branches))
	})
}

func start(p *change.Locked, asked BranchMode) (*Started, error) {
	vanished := p.VanishedLog()
	if vanished != nil && !onlyChangesBranches(p, vanished, asked) {
		return nil, vanished.Refusal
	}
	outlines, fromHeadings, err := p.Outlines()
	if err != nil {
		return nil, err
	}
	p.Log, err = change.NewLog(p.Site)
	if err != nil {
		return nil, err
	}
	p.Log.Arrange(outlines, fromHeadings)
	result := &Started{
		PlanDir:    p.Typed,
		LogPath:    p.LogPath(),
		PlanType:   p.Log.PlanType(),
		PhaseCount: len(p.Log.Phases),
		Phases:     p.Log.StoredPhases(),
		log:        p.Log,
	}
	if refusal := p.NeedGit(); refusal != nil {
		result.Warnings.Add(refusal.AsWarning())
	}
	result.Strategy = chooseStrategy(p, asked, &result.Warnings)
	if result.Strategy.Mode == Stacked {
		result.Branch, err = startStack(p)
		if err != nil {
			return nil, err
		}
		result.Warnings.Add(checkout.IgnoredRecords(p.Plan, "phase-1"))
	}
	if _, err := p.BindPresent(); err != nil {
		return nil, err
	}
	p.KeepTexts()
	return result, p.SaveLog()
}

func chooseStrategy(p *change.Locked, asked BranchMode, warnings *diag.List) BranchStrategy {
	if asked != "" {
		return BranchStrategy{Mode: asked, Source: FromFlag}
	}
	registration, problem := read.Registration(p.W, p.Root)
	if problem != nil {
		warnings.Add(problem.AsWarning())
	} else if registration != nil && registration.PhaseBranches != "" {
		return BranchStrategy{Mode: BranchMode(registration.PhaseBranches), Source: FromRegistration}
	}
	return BranchStrategy{Mode: NoBranches, Source: ByDefault}
}

// onlyChangesBranches recognises a log that was deleted, before any work, to choose the other branch strategy.
func onlyChangesBranches(p *change.Locked, vanished *locate.Vanished, asked BranchMode) bool {
	old := execlog.Parse(vanished.Content)
	if old == nil || gate.BranchStrategy(old, string(asked)) == nil || old.HasProgress() {
		return false
	}
	before, err := load.WithLog(p.Site, old)
	if err != nil || before.Gather() != nil {
		return false
	}
	return len(before.History.Stray()) == 0 && before.LostFailures() == nil
}
