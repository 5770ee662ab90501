package progress

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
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

// Relink appends to the log what became of the commits that history has lost.
func Relink(w *world.World, planDir string, options RelinkOptions) (*diag.Report, error) {
	if !options.DryRun {
		return change.Plan(w, planDir, func(p *change.Locked) (*diag.Report, error) { return relink(p, options) })
	}
	snapshot, err := load.Open(w, planDir)
	if err != nil {
		return nil, err
	}
	if err := snapshot.NeedRest(); err != nil {
		return nil, err
	}
	return relink((&change.Locked{Plan: snapshot}), options)
}

func relink(p *change.Locked, options RelinkOptions) (*diag.Report, error) {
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
		successors = secondThoughts(p, options)
	}
	today, err := store.Today(p.W)
	if err != nil {
		return nil, err
	}
	report := &diag.Report{}
	var links []*jsondoc.Object
	var unmatched []history.Successor
	exact := map[string]bool{}
	for _, successor := range successors {
		exact[successor.Label()] = successor.Commit != ""
	}
	for _, successor := range decide(p, successors, options) {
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
	report.Data = jsondoc.New("planDir", p.Typed, "dryRun", options.DryRun, "relinks", links, "unmatched", history.Labels(unmatched))
	switch {
	case links == nil:
		report.Text.Line("Every recorded commit is in the history of HEAD.")
	case options.DryRun:
		report.Text.Line("Dry run: nothing was written.")
	default:
		err = p.SaveLog()
	}
	return report, err
}

// secondThoughts lists what --to moves when nothing is lost: the task named, or else all of the user's last choice.
func secondThoughts(p *change.Locked, options RelinkOptions) []history.Successor {
	h, last := p.History, ""
	for _, link := range p.Log.Relinks() {
		if link.Text("by") == "user" && link.Text("for") != (history.Record{}).Label() {
			last = link.Text("to")
		}
	}
	only := p.Log.Task(options.Task)
	return slices.DeleteFunc(h.Chosen(), func(s history.Successor) bool {
		current := h.Current(s.Stored)
		return current == h.Resolve(options.To) || only == nil && current != last || only != nil && !belongsTo(s, only)
	})
}

func belongsTo(s history.Successor, task *execlog.Task) bool {
	return s.Task == task || s.Correction != nil && s.Correction.ForTask() == task.ID
}

// decide gives the commit that the user named to the records without a twin.
func decide(p *change.Locked, successors []history.Successor, options RelinkOptions) []history.Successor {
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
func startOfWork(p *change.Locked, successors []history.Successor, target string) string {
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
