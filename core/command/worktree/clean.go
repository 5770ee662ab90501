package worktree

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Clean removes the worktrees and branches whose work is merged and logged.
func Clean(w *world.World, planDir string) (*diag.Report, error) {
	// An abandoned plan has worktrees too, so the log need only be sound.
	return change.Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (*diag.Report, error) {
		log, err := site.ReadLog()
		if err != nil {
			return nil, err
		}
		if refusal := log.Current(); refusal != nil {
			return nil, refusal
		}
		p := &change.Locked{Folder: folder}
		if p.Plan, err = load.WithLog(site, log); err != nil {
			return nil, err
		}
		if err := p.GatherWork(); err != nil {
			return nil, err
		}
		leftovers, err := checkout.Leftovers(p.Plan, gate.Spent(p.Snapshot), gate.Disposable)
		if err != nil {
			return nil, err
		}
		removable, kept := gate.Clean(p.Snapshot, leftovers)
		var salvaged diag.List
		var dropped []string
		removed, err := removeWorktrees(p, removable, &salvaged, &dropped)
		if err != nil {
			return nil, withWarnings(err, salvaged)
		}
		if rest, _ := w.List(world.Join(p.Top, store.WorktreeDir)); len(rest) == 0 {
			_ = w.Remove(world.Join(p.Top, store.WorktreeDir))
		}
		report := &diag.Report{Warnings: kept, Data: jsondoc.New("planDir", p.Typed, "removed", removed, "kept", len(kept))}
		report.Warnings.Add(salvaged...)
		report.Text.Line("Removed %s, kept %d.", diag.Count(len(removed), "worktree"), len(kept))
		if dropped != nil {
			report.Data.Set("deleted", dropped)
			report.Text.Line("Deleted as caches or build output: %s", diag.Some(dropped))
		}
		return report, nil
	})
}

// removeWorktrees takes the notes last, since with them a repeat finds a branch whose folder is gone.
func removeWorktrees(
	p *change.Locked, trees []*snapshot.Worktree, warnings *diag.List, dropped *[]string,
) (removed []string, err error) {
	var deletions []string
	for _, tree := range trees {
		if tree.Note == nil {
			if err := saveNote(p.Plan, tree); err != nil {
				return nil, err
			}
		}
		if err := rescue(p, tree, warnings, dropped); err != nil {
			return nil, err
		}
		// --force is for what is left after that. It also drops the registration of a deleted folder.
		if err := p.Git.Change("GIT_WORKTREE_FAILED", "worktree", "remove", "--force", tree.Path); err != nil && tree.Open {
			return nil, err
		}
		if removed = append(removed, tree.ID); tree.Tip != "" {
			deletions = append(deletions, "delete "+git.BranchRef(tree.Branch)+" "+tree.Tip)
		}
	}
	err = p.Git.UpdateRefs("GIT_WORKTREE_FAILED", deletions)
	for _, id := range removed {
		if err == nil {
			err = p.W.Remove(p.NotePath(id))
		}
	}
	return removed, err
}
