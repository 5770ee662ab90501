package workflow

import (
	"slices"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/world"
)

// RelinkOptions are the flags of `log relink`.
type RelinkOptions struct {
	To, Task, Reason string
	DryRun           bool
}

// Relink appends to the log what became of the commits that history has lost.
func Relink(w *world.World, planDir string, options RelinkOptions) (*diag.Report, error) {
	if !options.DryRun {
		return withPlan(w, planDir, func(p *locked) (*diag.Report, error) { return p.relink(options) })
	}
	snapshot, err := state.Open(w, planDir)
	if err != nil {
		return nil, err
	}
	if err := snapshot.NeedRest(); err != nil {
		return nil, err
	}
	return (&locked{Plan: snapshot}).relink(options)
}

func (p *locked) relink(options RelinkOptions) (*diag.Report, error) {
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
		successors = p.secondThoughts(options)
	}
	today, err := store.Today(p.W)
	if err != nil {
		return nil, err
	}
	report := &diag.Report{}
	var links []*jsondoc.Object
	var unmatched []state.Successor
	exact := map[string]bool{}
	for _, successor := range successors {
		exact[successor.Label()] = successor.Commit != ""
	}
	for _, successor := range p.decide(successors, options) {
		if successor.Commit == "" {
			unmatched = append(unmatched, successor)
			continue
		}
		link := jsondoc.New("from", successor.Stored, "to", successor.Commit, "for", successor.Label(), "by", "patch-id", "date", today)
		if !exact[successor.Label()] {
			if refusal := gate.Succeeds(p.Snapshot, successor); refusal != nil {
				return nil, refusal
			}
			if link.Set("by", "user").SetText("reason", options.Reason); successor.Task != nil {
				execlog.SetFiles(link, successor.Files)
			}
		}
		if successor.Onto != "" {
			link.Set("onto", successor.Onto).SetText("forked_at", successor.ForkedAt)
		}
		if successor.Parts != nil {
			link.Set("parts", successor.Parts)
		}
		links = append(links, link)
		p.Log.Header.Append("relinks", link)
		report.Text.Line("%s: %s → %s (%s)", successor.Label(), git.Short(successor.Stored), git.Short(link.Text("to")), link.Text("by"))
	}
	if unmatched != nil {
		undecided := gate.Unmatched(p.Snapshot, unmatched)
		if links == nil {
			return nil, undecided
		}
		report.Warnings.Add(undecided.AsWarning())
	}
	report.Data = jsondoc.New("planDir", p.Typed, "dryRun", options.DryRun, "relinks", links, "unmatched", state.Labels(unmatched))
	switch {
	case links == nil:
		report.Text.Line("Every recorded commit is in the history of HEAD.")
	case options.DryRun:
		report.Text.Line("Dry run: nothing was written.")
	default:
		err = p.save()
	}
	return report, err
}

// secondThoughts lists what --to moves when nothing is lost: the task named, or else all of the user's last choice.
func (p *locked) secondThoughts(options RelinkOptions) []state.Successor {
	h, last := p.History, ""
	for _, link := range p.Log.Relinks() {
		if link.Text("by") == "user" && link.Text("for") != (state.Record{}).Label() {
			last = link.Text("to")
		}
	}
	only := p.Log.Task(options.Task)
	return slices.DeleteFunc(h.Chosen(), func(s state.Successor) bool {
		current := h.Current(s.Stored)
		return current == h.Resolve(options.To) || only == nil && current != last || only != nil && !belongsTo(s, only)
	})
}

func belongsTo(s state.Successor, task *execlog.Task) bool {
	return s.Task == task || s.Correction != nil && s.Correction.ForTask() == task.ID
}

// decide gives the commit that the user named to the records without a twin.
func (p *locked) decide(successors []state.Successor, options RelinkOptions) []state.Successor {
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
	start.Commit = p.startOfWork(successors, target)
	return append(slices.Delete(successors, baseline, baseline+1), start)
}

// startOfWork keeps a new baseline before every task's commit.
func (p *locked) startOfWork(successors []state.Successor, target string) string {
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
