package workflow

import (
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
	return (&locked{Snapshot: snapshot}).relink(options)
}

func (p *locked) relink(options RelinkOptions) (*diag.Report, error) {
	if refusal := p.NeedGit(); refusal != nil {
		return nil, refusal
	}
	if err := p.Gather(nil, options.To); err != nil {
		return nil, err
	}
	if err := gate.Relinking(p.Snapshot, options.To, options.Task).Err(); err != nil {
		return nil, err
	}
	successors, err := p.Successors()
	if err != nil {
		return nil, err
	}
	today, err := store.Today(p.W)
	if err != nil {
		return nil, err
	}
	report := &diag.Report{}
	var links []*jsondoc.Object
	var unmatched []state.Successor
	for _, successor := range successors {
		link := jsondoc.New("from", successor.Stored, "to", successor.Commit, "for", successor.Label(), "by", "patch-id", "date", today)
		if successor.Commit == "" {
			target := p.chosenSuccessor(successor.Record, options)
			if target == "" {
				unmatched = append(unmatched, successor)
				continue
			}
			link.Set("to", target, "by", "user").SetText("reason", options.Reason)
		}
		links = append(links, link)
		p.Log.Header.Append("relinks", link)
		report.Text.Line("%s: %s → %s (%s)", successor.Label(), git.Short(successor.Stored), git.Short(link.Text("to")), link.Text("by"))
	}
	var labels []string
	for _, successor := range unmatched {
		labels = append(labels, successor.Label())
	}
	if unmatched != nil {
		undecided := diag.Fail("RELINK_NEEDS_DECISION", "no commit makes exactly the changes of %s; they were squashed, changed or dropped", diag.Some(labels)).
			With("unmatched", labels).Remedy("the user checks where that work is now, and types: %s", p.Command(gate.RelinkCommand(p.Snapshot, unmatched)...))
		if links == nil {
			return nil, undecided
		}
		report.Warnings.Add(undecided.AsWarning())
	}
	report.Data = jsondoc.New("planDir", p.Typed, "dryRun", options.DryRun, "relinks", links, "unmatched", labels)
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

// chosenSuccessor is the commit that the user named for a record, or empty.
func (p *locked) chosenSuccessor(record state.Record, options RelinkOptions) string {
	target, only := p.History.Resolve(options.To), p.Log.Task(options.Task)
	switch {
	case target == "":
		return ""
	case only != nil && record.Task != only && (record.Correction == nil || record.Correction.ForTask() != only.ID):
		return ""
	case record.Task == nil && record.Correction == nil && p.squashedInto(target):
		// The work is in that commit, so the plan began before it.
		if parent := p.History.Get(target).FirstParent(); parent != "" {
			return parent
		}
	}
	return target
}

func (p *locked) squashedInto(commit string) bool {
	for _, task := range p.Log.Tasks {
		if current := p.History.Current(task.Commit()); task.Status() == execlog.Done && (current == "" || current == commit) {
			return true
		}
	}
	return false
}
