package state

import (
	"path"
	"strings"

	"pocketto/core/git"
	"pocketto/core/store"
	"pocketto/core/world"
)

// findStranded notices the worktrees whose project was renamed, moved or copied.
// A command that may write reconnects them, and so never meets one.
func (s *Snapshot) findStranded() error {
	registrations, err := s.Git.Registrations()
	for _, registration := range registrations {
		tree := s.worktrees[path.Base(registration.Checkout)]
		if tree == nil || tree.Open || tree.Tip == "" || !s.leftBehind(tree, registration) {
			continue
		}
		if !s.W.MayWrite {
			tree.Stranded, tree.Occupied = true, false
			continue
		}
		for _, pointer := range registration.Pointers(tree.Path) {
			if err := store.WritePrivate(s.W, pointer[0], pointer[1]); err != nil {
				return err
			}
		}
	}
	return err
}

// leftBehind reports that a registration is this worktree's, and names the place where it used to be.
func (s *Snapshot) leftBehind(tree *Worktree, registration git.Registration) bool {
	if !strings.HasSuffix(registration.Checkout, "/"+store.WorktreeDir+"/"+tree.ID) || s.Git.Connected(registration) {
		return false
	}
	pointer, _ := s.W.Read(world.Join(tree.Path, ".git"), 8192)
	return strings.HasSuffix(s.W.Slashed(strings.TrimSpace(pointer)), "/worktrees/"+path.Base(registration.Dir))
}
