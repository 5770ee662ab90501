package load

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/snapshot"
)

// NotePath is where a worktree's note is kept.
func (s *Plan) NotePath(id string) string { return s.Git.Private("worktrees", id+".json") }

// findWorktrees notes where each unfinished task's worktree would be, and those that are left from others.
func (s *Plan) findWorktrees() error {
	var ids []string
	for _, phase := range s.Log.Phases {
		ids = append(ids, execlog.IDs(phase.Unfinished())...)
	}
	folders, err := s.W.List(world.Join(s.Top, store.WorktreeDir))
	if err != nil {
		return err
	}
	notes, err := s.W.List(path.Dir(s.NotePath("")))
	if err != nil {
		return err
	}
	for _, entry := range slices.Concat(folders, notes) {
		ids = append(ids, strings.TrimSuffix(entry.Name, ".json"))
	}
	s.Trees = map[string]*snapshot.Worktree{}
	for _, id := range ids {
		if plan.IsID(id) && s.Trees[id] == nil {
			tree := &snapshot.Worktree{ID: id, Path: world.Join(s.Top, store.WorktreeDir, id), Branch: "task/" + id}
			tree.Occupied = slices.ContainsFunc(folders, func(e world.Entry) bool { return e.Name == id })
			if slices.ContainsFunc(notes, func(e world.Entry) bool { return e.Name == id+".json" }) {
				if note, _ := store.ReadJSON(s.W, s.NotePath(id), "", ""); note != nil {
					tree.HasNote, tree.Note = true, snapshot.DecodeNote(note.Object)
				}
			}
			s.Trees[id] = tree
		}
	}
	s.Stopped, err = stoppedWorktrees(s)
	return err
}

func (s *Plan) findCheckouts() error {
	unclear := false
	for _, tree := range s.Trees {
		tree.Tip = s.History.Resolve(git.BranchRef(tree.Branch))
		tree.Open = tree.Tip != "" && s.Git.PlainlyCheckedOut(tree.Branch, tree.Path)
		if tree.Open {
			tree.Occupied = false
		}
		unclear = unclear || tree.Tip != "" && !tree.Open
	}
	if !unclear {
		return nil
	}
	if err := s.findStranded(); err != nil {
		return err
	}
	checkouts, err := s.Git.Worktrees()
	if err != nil {
		return err
	}
	top, err := s.W.Resolve(s.Top)
	if err != nil {
		return err
	}
	for _, checkout := range checkouts {
		tree := s.Trees[strings.TrimPrefix(checkout.Branch, "task/")]
		if tree != nil && !tree.Present() && checkout.Branch == tree.Branch && !checkout.Gone {
			tree.Open = checkout.Path == world.Join(top, store.WorktreeDir, tree.ID)
			tree.Occupied, tree.Elsewhere = tree.Occupied && !tree.Open, !tree.Open
		}
	}
	return s.findPruned(top)
}
