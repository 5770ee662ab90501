package worktree

import (
	"path"
	"strconv"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/load"
)

// setAside moves files and folders into git's own folder, where no clean-up, test run
// or push reaches them. It returns a warning that names them, or nil for none.
func setAside(s *load.Plan, taskID, why, from string, names []string) (*diag.Finding, error) {
	if len(names) == 0 {
		return nil, nil
	}
	if !s.W.CanMove {
		return nil, diag.Fail("WRITE_FAILED", "%s, and this host cannot move them: %s", why, diag.Some(names)).In(from).
			Remedy("move or delete them yourself, and repeat the command")
	}
	shelf, err := freeShelf(s, taskID)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		source := world.Join(from, name)
		err := s.W.MakeDir(world.Join(shelf, path.Dir(name)), world.PrivateDir)
		if err == nil {
			err = s.W.Move(source, world.Join(shelf, name))
		}
		if err != nil && !world.Absent(err) {
			return nil, diag.Fail("WRITE_FAILED", "cannot move this to %s: %v", s.W.Show(shelf), err).In(source).
				Because(err).Remedy("move or delete it yourself, or %s", store.WriteRemedy(err))
		}
	}
	return diag.Warn("files-set-aside", "%s: %s", why, diag.Some(names)).In(shelf).With(diag.Details{Paths: names}).
		Remedy("they are now in %s; take what you need, and delete that folder", s.W.Show(shelf)), nil
}

// freeShelf is a folder that nothing has been set aside in yet.
func freeShelf(s *load.Plan, taskID string) (string, error) {
	first := s.Git.Private("set-aside", s.ID(), taskID)
	for shelf, n := first, 2; ; shelf, n = first+"-"+strconv.Itoa(n), n+1 {
		if info, err := s.W.Stat(shelf); !info.Exists() {
			return shelf, err
		}
	}
}

// withWarnings keeps a failure from hiding what was set aside before it.
func withWarnings(err error, warnings diag.List) error {
	if findings := diag.Of(err); findings != nil && warnings != nil {
		return append(findings, warnings...)
	}
	return err
}
