// Package checkout asks git about the work trees as they are now. Each answer costs a
// process, so it is read for the one gate that needs it, and is no part of a snapshot.
package checkout

import (
	"slices"
	"strconv"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// RepoOf is git as it runs in the worktree.
func RepoOf(tree *snapshot.Worktree, w *world.World) *git.Repo {
	return &git.Repo{W: w, Top: tree.Path}
}

// Stamp tells whether a file that set-up provided has been touched since.
func Stamp(w *world.World, file string) string {
	info, _ := w.Stat(file)
	return strconv.Itoa(info.Size) + " " + store.Timestamp(info.Modified)
}

// Dirt lists what is uncommitted in a worktree or, for nil, the main checkout,
// but for what set-up provided and what tests left.
func Dirt(s *load.Plan, tree *snapshot.Worktree) ([]string, error) {
	repo, status := s.Git, (*git.Repo).Status
	if tree != nil {
		repo, status = RepoOf(tree, s.W), (*git.Repo).FullStatus
	}
	dirt, err := status(repo)
	var paths []string
	for _, d := range WithoutLeavings(s, repo.Top, WithoutProvided(s.W, tree, dirt)) {
		paths = append(paths, d.Path)
	}
	return paths, err
}

// WithoutProvided removes from a worktree's status what is still as set-up left it.
func WithoutProvided(w *world.World, tree *snapshot.Worktree, dirt []git.Dirt) []git.Dirt {
	if tree == nil {
		return dirt
	}
	return slices.DeleteFunc(dirt, func(d git.Dirt) bool {
		stamp, isProvided := tree.Note.Provided[d.Path]
		return isProvided && stamp == Stamp(w, world.Join(tree.Path, d.Path))
	})
}

// CodeDirt is Dirt without the records of plans and specs.
func CodeDirt(s *load.Plan, tree *snapshot.Worktree) ([]string, error) {
	paths, err := Dirt(s, tree)
	return slices.DeleteFunc(paths, func(file string) bool { return !s.IsCode(file) }), err
}
