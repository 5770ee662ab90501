// A rebase or a squash gives the commits that the log records new ids. The log keeps
// the old ones, and gains a relink for each: to the commit that makes the same changes
// or, where there is none, to the one that the user names with --to.

package progress

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/load"
	"pocketto/core/rules/gate"
)

// RelinkOptions are the flags of `log relink`.
type RelinkOptions struct {
	To, Task, Reason string
	DryRun           bool
}

// Relinked is the result of `log relink`.
type Relinked struct {
	diag.Outcome
	PlanDir   string           `json:"planDir"`
	DryRun    bool             `json:"dryRun"`
	Relinks   []execlog.Relink `json:"relinks"`
	Unmatched []string         `json:"unmatched"` // the records that still have no commit
}

// Print gives the text.
func (r *Relinked) Print(text *diag.Text) {
	for _, link := range r.Relinks {
		text.Line("%s: %s → %s (%s)", link.For, git.Short(link.From), git.Short(link.To), link.By)
	}
	switch {
	case len(r.Relinks) == 0:
		text.Line("Every recorded commit is in the history of HEAD.")
	case r.DryRun:
		text.Line("Dry run: nothing was written.")
	}
}

// Relink appends to the log what became of the commits that history has lost.
func Relink(w *world.World, planDir string, options RelinkOptions) (*Relinked, error) {
	if options.DryRun {
		return tryRelink(w, planDir, options)
	}
	return change.EvenIfEdited(w, planDir, func(p *change.Locked) (*Relinked, error) {
		result, err := relink(p.Plan, options)
		if err != nil || len(result.Relinks) == 0 {
			return result, err
		}
		return result, p.SaveLog()
	})
}

// tryRelink writes nothing, so it takes no lock.
func tryRelink(w *world.World, planDir string, options RelinkOptions) (*Relinked, error) {
	p, err := load.Open(w, planDir)
	if err != nil {
		return nil, err
	}
	if err := p.NeedRest(); err != nil {
		return nil, err
	}
	return relink(p, options)
}

// relink changes the log in memory only.
func relink(p *load.Plan, options RelinkOptions) (*Relinked, error) {
	successors, err := findSuccessors(p, options)
	if err != nil {
		return nil, err
	}
	today, err := store.Today(p.W)
	if err != nil {
		return nil, err
	}
	hasTwin := map[string]bool{}
	for _, successor := range successors {
		hasTwin[successor.Label()] = successor.Commit != ""
	}
	result := &Relinked{PlanDir: p.Typed, DryRun: options.DryRun}
	var unmatched []history.Successor
	for _, successor := range applyChoice(p, successors, options) {
		if successor.Commit == "" {
			unmatched = append(unmatched, successor)
			continue
		}
		link := linkTo(successor, today)
		if !hasTwin[successor.Label()] {
			if refusal := gate.Succeeds(p.Snapshot, successor); refusal != nil {
				return nil, refusal
			}
			link.By, link.Reason = execlog.ByUser, options.Reason
			if successor.Task != nil {
				link.FileList = execlog.ListFiles(successor.Files)
			}
		}
		p.Log.AddRelink(link)
		result.Relinks = append(result.Relinks, link)
	}
	if unmatched != nil {
		undecided := gate.Unmatched(p.Snapshot, unmatched)
		if result.Relinks == nil {
			return nil, undecided
		}
		result.Warnings.Add(undecided.AsWarning())
	}
	result.Unmatched = history.Labels(unmatched)
	return result, nil
}

func findSuccessors(p *load.Plan, options RelinkOptions) ([]history.Successor, error) {
	if refusal := p.NeedGit(); refusal != nil {
		return nil, refusal
	}
	if err := p.Gather(options.To); err != nil {
		return nil, err
	}
	if err := gate.Relinking(p.Snapshot, options.To, options.Task).Err(); err != nil {
		return nil, err
	}
	successors, err := p.History.Successors(p.Git, p.Declared)
	if err != nil {
		return nil, err
	}
	if len(successors) == 0 && options.To != "" {
		return secondThoughts(p, options), nil
	}
	return successors, nil
}

func linkTo(successor history.Successor, today string) execlog.Relink {
	link := execlog.Relink{
		From:  successor.Stored,
		To:    successor.Commit,
		For:   successor.Label(),
		By:    execlog.ByPatchID,
		Date:  today,
		Parts: successor.Parts,
	}
	if successor.Onto != "" {
		link.Onto, link.ForkedAt = successor.Onto, successor.ForkedAt
	}
	return link
}

// secondThoughts lists what --to moves when nothing is lost: the task named, or else all of the user's last choice.
func secondThoughts(p *load.Plan, options RelinkOptions) []history.Successor {
	h := p.History
	baseline := history.Record{}
	lastChoice := p.Log.LastChosen(baseline.Label())
	only := p.Log.Task(options.Task)
	stays := func(s history.Successor) bool {
		current := h.Current(s.Stored)
		switch {
		case current == h.Resolve(options.To):
			return true
		case only == nil:
			return current != lastChoice
		}
		return !belongsTo(s, only)
	}
	return slices.DeleteFunc(h.Chosen(), stays)
}

func belongsTo(s history.Successor, task *execlog.Task) bool {
	correctsIt := s.Correction != nil && s.Correction.ForTask() == task.ID
	return s.Task == task || correctsIt
}

// applyChoice gives the commit that the user named to the records without a twin.
func applyChoice(p *load.Plan, successors []history.Successor, options RelinkOptions) []history.Successor {
	target, only := p.History.Resolve(options.To), p.Log.Task(options.Task)
	baseline := -1
	for i, s := range successors {
		switch {
		case s.Commit != "" || target == "":
		case s.Task == nil && s.Correction == nil:
			baseline = i
		case only == nil || belongsTo(s, only):
			p.History.Choose(&successors[i], target)
		}
	}
	if baseline < 0 || only != nil {
		return successors
	}
	// It goes last, so that it also decides for a task that was accepted at the baseline.
	start := successors[baseline]
	start.Commit = startOfWork(p, successors, target)
	return append(slices.Delete(successors, baseline, baseline+1), start)
}

// startOfWork keeps a new baseline before every task's commit.
func startOfWork(p *load.Plan, successors []history.Successor, target string) string {
	h := p.History
	starts := []string{target}
	for _, task := range p.Log.Tasks {
		starts = append(starts, h.Get(h.Current(task.Commit())).FirstParent())
	}
	for _, s := range successors {
		if s.Task != nil {
			starts = append(starts, s.Onto, h.Get(s.Commit).FirstParent())
		}
	}
	for _, start := range starts {
		if start != "" && h.Contains(target, start) {
			target = start
		}
	}
	return target
}
