package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/model/snapshot"
)

// Overlooked refuses uncommitted changes that `git status` does not show.
func Overlooked(s *snapshot.Snapshot, work *snapshot.Work, files []string) *diag.Finding {
	if len(files) == 0 {
		return nil
	}
	top := s.Top
	if work.Worktree != nil {
		top = work.Worktree.Path
	}
	// update-index takes only one of these options at a time.
	unmark := func(option string) string {
		return s.Words(append([]string{"git", "-C", s.Show(top), "update-index", option, "--"}, files...)...)
	}
	return Uncommitted(files).Remedy(
		"git is told to overlook them. Run these, and then commit or restore the files:\n%s\n%s",
		unmark("--no-assume-unchanged"), unmark("--no-skip-worktree"))
}
