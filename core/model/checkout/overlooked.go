package checkout

import (
	"slices"

	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// Overlooked lists the edits to a task's code that git has been told to pass over; dirt is its CodeDirt.
// The main checkout may hold the user's own settings in that way, so there only the task's files count.
func Overlooked(s *load.Plan, work *snapshot.Work, dirt []string) ([]string, error) {
	if work.Worktree == nil {
		files, err := s.Git.Overlooked()
		isUsers := func(file string) bool {
			return !s.IsCode(file) || !slices.Contains(work.Files, file) && !slices.Contains(s.Declared(work.Task), file)
		}
		return slices.DeleteFunc(files, isUsers), err
	}
	if len(dirt) == 0 {
		return nil, nil
	}
	files, err := RepoOf(work.Worktree, s.W).Overlooked()
	return slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(dirt, file) }), err
}
