package load

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/snapshot"
)

// findStranded notices the worktrees whose project was renamed, moved or copied.
// A command that may write reconnects them, and so never meets one.
func (s *Plan) findStranded() error {
	top, err := s.W.Resolve(s.Top)
	if err != nil {
		return err
	}
	registrations, err := s.Git.Registrations()
	for _, registration := range registrations {
		tree := s.Trees[path.Base(registration.Checkout)]
		if tree == nil || tree.Open || tree.Tip == "" {
			continue
		}
		place := world.Join(top, store.WorktreeDir, tree.ID)
		if !s.leftBehind(place, registration) {
			continue
		}
		if !s.W.MayWrite {
			tree.Stranded, tree.Occupied = true, false
			continue
		}
		if err := s.writeEach(registration.Pointers(place)); err != nil {
			return err
		}
	}
	return err
}

// findPruned notices the worktrees that `git worktree prune` forgot while they were stranded.
func (s *Plan) findPruned(top string) error {
	for _, tree := range s.Trees {
		if !tree.Occupied || tree.Elsewhere || !tree.HasNote || tree.Tip == "" {
			continue
		}
		place := world.Join(top, store.WorktreeDir, tree.ID)
		name, pruned := s.Git.Pruned(place)
		if !pruned {
			continue
		}
		if s.W.MayWrite {
			if err := s.register(tree, place, name); err != nil {
				return err
			}
		}
		tree.Open, tree.Stranded, tree.Occupied = s.W.MayWrite, !s.W.MayWrite, false
	}
	return nil
}

// register touches none of the worktree's files. Its pointer is written last, so that a repeat finishes the job.
func (s *Plan) register(tree *snapshot.Worktree, place, name string) error {
	_, common := s.Git.Dirs()
	dir := world.Join(common, "worktrees", name)
	if taken, _ := s.W.Stat(world.Join(dir, "gitdir")); taken.Exists() {
		dir += "-" + store.NewID()
	}
	err := s.writeEach([][2]string{
		{world.Join(dir, "commondir"), "../..\n"},
		{world.Join(dir, "HEAD"), "ref: " + git.BranchRef(tree.Branch) + "\n"},
	})
	if err != nil {
		return err
	}
	if err := s.Git.Change("GIT_WORKTREE_FAILED", "--git-dir="+dir, "read-tree", tree.Tip); err != nil {
		return err
	}
	pointers := git.Registration{Dir: dir}.Pointers(place)
	slices.Reverse(pointers)
	return s.writeEach(pointers)
}

func (s *Plan) writeEach(files [][2]string) error {
	for _, file := range files {
		if err := store.WritePrivate(s.W, file[0], file[1]); err != nil {
			return err
		}
	}
	return nil
}

// leftBehind reports that a registration is that of the worktree at place, and says that it is somewhere else.
func (s *Plan) leftBehind(place string, registration git.Registration) bool {
	pointer, _ := s.W.Read(world.Join(place, ".git"), 8192)
	sameName := strings.HasSuffix(s.W.Slashed(strings.TrimSpace(pointer)), "/worktrees/"+path.Base(registration.Dir))
	if !sameName || path.Base(path.Dir(registration.Checkout)) != store.WorktreeDir {
		return false
	}
	// The project's old name may live on as a link to the new one.
	resolved, _ := s.W.Resolve(registration.Checkout)
	throughLink := registration.Checkout != place && resolved == place
	return throughLink || !s.Git.Connected(registration)
}
