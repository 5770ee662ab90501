package checkout

import (
	"path"

	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// DeclaredButIgnored lists the task's declared paths that exist in a worktree or, for nil, the
// main checkout, and that no commit holds because git ignores them. A declared folder counts
// only when it is ignored itself: ignored files inside one are usually build output.
func DeclaredButIgnored(s *load.Plan, task *execlog.Task, tree *snapshot.Worktree) ([]string, error) {
	repo := s.Git
	if tree != nil {
		repo = &git.Repo{W: s.W, Top: tree.Path}
	}
	var present []string
	for _, declared := range s.Declared(task) {
		if plan.IsPattern(declared) {
			declared = path.Dir(plan.Stem(declared))
		}
		if info, _ := s.W.Stat(world.Join(repo.Top, declared)); info.Exists() && declared != "." {
			present = append(present, declared)
		}
	}
	return repo.IgnoredAndUntracked(present)
}
