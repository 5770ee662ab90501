package snapshot

import (
	"sort"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

// Underway is what git has half done in a gathered task's worktree.
func (s *Snapshot) Underway(task *execlog.Task) git.Underway {
	tree := s.Trees[task.ID]
	if task.IsDone() || tree != nil && s.Foreign(tree) {
		return git.Underway{}
	}
	return s.Stopped[task.ID]
}

// Worktree is the place where a task of a parallel group is, or would be, worked on.
type Worktree struct {
	ID        string
	Path      string
	Branch    string
	Tip       string // empty when the branch does not exist
	Open      bool   // the folder is a checkout of the branch
	Occupied  bool   // the folder is there, and is something else
	Elsewhere bool   // the branch is checked out in another folder
	Stranded  bool   // the project has moved, and git cannot find the folder until it is reconnected
	HasNote   bool   // false for one that pocketto-pi's skills made
	Note      Note
}

// Present reports that the folder is the branch's checkout, or will be once it is reconnected.
func (tree *Worktree) Present() bool { return tree.Open || tree.Stranded }

// Made is the fingerprint of each file and folder as set-up left it, ignored or not.
func (tree *Worktree) Made() map[string]string {
	made := map[string]string{}
	for _, item := range tree.Note.Made {
		fingerprint, name, _ := strings.Cut(item, " ")
		made[name] = fingerprint
	}
	return made
}

// Foreign reports a worktree or branch that another plan made for a task of the same id.
func (s *Snapshot) Foreign(tree *Worktree) bool {
	anotherPlans := tree.HasNote && tree.Note.Plan != s.FromTop(s.Dir)
	if !anotherPlans || tree.Tip == "" {
		return false
	}
	return tree.Open || !s.History.Live(tree.Tip)
}

// Worktree is a gathered task's worktree.
func (s *Snapshot) Worktree(id string) *Worktree { return s.Trees[id] }

// Worktrees lists this plan's worktrees, and branches left from them, by task.
func (s *Snapshot) Worktrees() []*Worktree {
	var trees []*Worktree
	for _, tree := range s.Trees {
		adoptable := !tree.HasNote && tree.Present() && s.Log.Task(tree.ID) != nil
		if adoptable || tree.Note.Plan == s.FromTop(s.Dir) {
			trees = append(trees, tree)
		}
	}
	sort.Slice(trees, func(a, b int) bool { return trees[a].ID < trees[b].ID })
	return trees
}

// InWorktree is the worktree in which an unfinished task is being worked on, or nil.
func (s *Snapshot) InWorktree(task *execlog.Task) *Worktree {
	tree := s.Trees[task.ID]
	if tree == nil || task.IsDone() || s.Foreign(tree) {
		return nil
	}
	branchHoldsWork := tree.HasNote && tree.Tip != "" && !s.History.Live(tree.Tip)
	if !tree.Present() && !branchHoldsWork {
		return nil
	}
	return tree
}
