package worktree

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Cleaned is the result of `worktree clean`.
type Cleaned struct {
	diag.Outcome
	PlanDir string   `json:"planDir"`
	Removed []string `json:"removed"` // tasks
	Kept    int      `json:"kept"`
	Deleted []string `json:"deleted,omitempty"` // caches and build output
}

// Print gives the text.
func (r *Cleaned) Print(text *diag.Text) {
	text.Line("Removed %s, kept %d.", diag.Count(len(r.Removed), "worktree"), r.Kept)
	if len(r.Deleted) > 0 {
		text.Line("Deleted as caches or build output: %s", diag.Some(r.Deleted))
	}
}

// Clean removes the worktrees and branches whose work is merged and logged.
func Clean(w *world.World, planDir string) (*Cleaned, error) {
	// An abandoned plan has worktrees too, so the log need only be sound.
	return change.Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (*Cleaned, error) {
		log, err := site.ReadLog()
		if err != nil {
			return nil, err
		}
		if refusal := log.Current(); refusal != nil {
			return nil, refusal
		}
		plan, err := load.WithLog(site, log)
		if err != nil {
			return nil, err
		}
		p := &change.Locked{Plan: plan, Folder: folder}
		if err := p.GatherWork(); err != nil {
			return nil, err
		}
		leftovers, err := checkout.Leftovers(p.Plan, gate.Spent(p.Snapshot), gate.Disposable)
		if err != nil {
			return nil, err
		}
		removable, kept := gate.Clean(p.Snapshot, leftovers)
		result := &Cleaned{PlanDir: p.Typed, Kept: len(kept)}
		if err := removeWorktrees(p, removable, result); err != nil {
			return nil, withWarnings(err, result.Warnings)
		}
		if rest, _ := w.List(world.Join(p.Top, store.WorktreeDir)); len(rest) == 0 {
			_ = w.Remove(world.Join(p.Top, store.WorktreeDir))
		}
		result.Warnings = append(kept, result.Warnings...)
		return result, nil
	})
}

// removeWorktrees takes the notes last, since with them a repeat finds a branch whose folder is gone.
func removeWorktrees(p *change.Locked, trees []*snapshot.Worktree, result *Cleaned) error {
	var deletions []string
	for _, tree := range trees {
		if !tree.HasNote {
			if err := saveNote(p.Plan, tree); err != nil {
				return err
			}
		}
		if err := salvage(p, tree, result); err != nil {
			return err
		}
		// --force is for what is left after that. It also drops the registration of a deleted folder.
		err := p.Git.Change("GIT_WORKTREE_FAILED", "worktree", "remove", "--force", tree.Path)
		if err != nil && tree.Open {
			return err
		}
		result.Removed = append(result.Removed, tree.ID)
		if tree.Tip != "" {
			deletions = append(deletions, "delete "+git.BranchRef(tree.Branch)+" "+tree.Tip)
		}
	}
	if err := p.Git.UpdateRefs("GIT_WORKTREE_FAILED", deletions); err != nil {
		return err
	}
	for _, id := range result.Removed {
		if err := p.W.Remove(p.NotePath(id)); err != nil {
			return err
		}
	}
	return nil
}
