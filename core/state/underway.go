package state

import (
	"pocketto/core/execlog"
	"pocketto/core/git"
	"pocketto/core/plan"
	"pocketto/core/store"
	"pocketto/core/world"
)

// Lock takes the plan's lock, and refuses while git has something half done in the checkout.
func (s *Site) Lock() (*store.Folder, error) {
	folder, err := store.PlanGuard.Lock(s.W, s.Dir)
	if err != nil {
		return nil, err
	}
	// Our own merges run under the lock, so by now they are over.
	if err := s.NeedRest(); err != nil {
		folder.Unlock()
		return nil, err
	}
	return folder, nil
}

// NeedRest refuses a checkout that is in the middle of a rebase or the like.
func (s *Site) NeedRest() error {
	if s.Git == nil {
		return nil
	}
	underway, err := s.Git.Unsettled()
	return refusalOr(underway.Refusal(s.Shell), err)
}

// Underway is what git has half done in a gathered task's worktree.
func (s *Snapshot) Underway(task *execlog.Task) git.Underway {
	tree := s.Trees[task.ID]
	if task.IsDone() || tree != nil && s.Foreign(tree) {
		return git.Underway{}
	}
	return s.Stopped[task.ID]
}

// stoppedWorktrees goes by the folders, since a rebase or a bisect takes a worktree off its branch.
func stoppedWorktrees(s *Plan) (map[string]git.Underway, error) {
	folders, err := s.W.List(world.Join(s.Top, store.WorktreeDir))
	if err != nil {
		return nil, err
	}
	stopped := map[string]git.Underway{}
	for _, folder := range folders {
		if !plan.IsID(folder.Name) {
			continue
		}
		tree := git.Repo{W: s.W, Top: world.Join(s.Top, store.WorktreeDir, folder.Name)}
		if stopped[folder.Name], err = tree.Stopped(); err != nil {
			return nil, err
		}
	}
	return stopped, nil
}

// ReadUnmerged completes Underway for one task, at the cost of a process.
func (s *Plan) ReadUnmerged(work *Work) (err error) {
	if tree := work.Worktree; tree != nil && tree.Open {
		s.Stopped[tree.ID], err = (&git.Repo{W: s.W, Top: tree.Path}).Unsettled()
	}
	return err
}
