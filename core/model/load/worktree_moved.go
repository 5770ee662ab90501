package load

import (
	"path"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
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
		for _, pointer := range registration.Pointers(place) {
			if err := store.WritePrivate(s.W, pointer[0], pointer[1]); err != nil {
				return err
			}
		}
	}
	return err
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
