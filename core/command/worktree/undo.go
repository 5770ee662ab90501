// A merge can stop anywhere: in a hook, with its files staged and no MERGE_HEAD, or
// on a full disk, with half of them written. The worktree's note says that one was
// begun. The gate had found every path that it touches clean, so putting those paths
// back undoes it. Whatever may have been edited since is set aside first.

package worktree

import (
	"cmp"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
)

// undoStopped undoes a merge of ours that git still shows as under way, for which Site.Lock
// would refuse. Whatever else is under way is left for that refusal.
func undoStopped(w *world.World, planDir string, warnings *diag.List) error {
	site, err := locate.Find(w, planDir)
	if err != nil || site.NeedRest() == nil {
		return err
	}
	folder, err := store.PlanGuard.Lock(w, site.Dir)
	if err != nil {
		return err
	}
	defer folder.Unlock()
	plan, err := load.Usable(site)
	if err != nil {
		return cmp.Or(site.NeedRest(), err)
	}
	p := &change.Locked{Plan: plan, Folder: folder}
	if err := p.GatherWork(); err != nil {
		return err
	}
	return undoInterrupted(p, warnings)
}

// undoInterrupted undoes what earlier commands left of their merges.
func undoInterrupted(p *change.Locked, warnings *diag.List) error {
	for _, tree := range p.Worktrees() {
		interrupted, err := checkout.Interrupted(p.Plan, tree)
		if err != nil {
			return err
		}
		if !interrupted {
			continue
		}
		differs, err := p.Git.DifferingFrom(tree.Note.Merging)
		if err != nil {
			return err
		}
		mayBeEdited := func(d git.Dirt) bool { return d.Untracked || differs[d.Path] }
		if err := undoMerge(p, tree, mayBeEdited, warnings); err != nil {
			return err
		}
		if err := saveNote(p.Plan, tree); err != nil {
			return err
		}
	}
	return nil
}

// undoMerge leaves the saving of the note to its caller.
func undoMerge(p *change.Locked, tree *snapshot.Worktree, mayBeEdited func(git.Dirt) bool, warnings *diag.List) error {
	debris, err := mergeDebris(p, tree.Note.Merging)
	if err != nil {
		return err
	}
	var paths, edited []string
	for _, d := range debris {
		info, err := p.W.Stat(world.Join(p.Top, d.Path))
		if err != nil {
			return err
		}
		paths = append(paths, d.Path)
		if info.IsFile() && mayBeEdited(d) {
			edited = append(edited, d.Path)
		}
	}
	why := "the merge of " + tree.ID + " was undone, and these may have been edited since it began"
	warning, err := setAside(p.Plan, tree.ID, why, p.Top, edited)
	warnings.Add(warning)
	if err != nil {
		return err
	}
	tree.Note.Merging = ""
	return p.Git.UndoMerge(p.History.Head, paths)
}

// mergeDebris is what is uncommitted at the paths that a merge of tip touches.
func mergeDebris(p *change.Locked, tip string) ([]git.Dirt, error) {
	incoming, err := p.Git.Incoming(tip, true)
	if err != nil {
		return nil, err
	}
	conflicts, err := p.Git.Conflicts()
	if err != nil {
		return nil, err
	}
	for _, file := range conflicts {
		incoming.Touched[file] = true
	}
	dirt, err := p.Git.DeepStatus()
	if err != nil {
		return nil, err
	}
	debris := slices.DeleteFunc(dirt, func(d git.Dirt) bool { return !incoming.Touched[d.Path] })
	for _, d := range debris {
		delete(incoming.Touched, d.Path)
	}
	// An ignored file that was written, and not yet staged, is in no status.
	ignored, err := p.Git.Obstacles(incoming.Written)
	for _, file := range ignored {
		if incoming.Touched[file] {
			debris = append(debris, git.Dirt{Path: file, Untracked: true})
		}
	}
	return debris, err
}
