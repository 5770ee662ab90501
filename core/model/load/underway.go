package load

import (
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
	"pocketto/core/model/snapshot"
)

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
func (s *Plan) ReadUnmerged(work *snapshot.Work) (err error) {
	if tree := work.Worktree; tree != nil && tree.Open {
		s.Stopped[tree.ID], err = (&git.Repo{W: s.W, Top: tree.Path}).Unsettled()
	}
	return err
}
