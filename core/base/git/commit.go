package git

import (
	"cmp"
	"slices"
	"time"

	"pocketto/core/base/world"
)

// Selection is a commit in the making that holds only some paths. It has an index of its own,
// so the user's staged files stay out of it, and a failure or a kill leaves nothing staged.
type Selection struct {
	repo  *Repo
	apart *Repo // the same tree, through the other index
	paths []string
	// Empty is set when the paths are as HEAD has them: git may find that only line ends differ.
	Empty bool
}

// Select prepares a commit of paths as they are on disk. The caller has the name to itself, and calls Discard.
func (r *Repo) Select(name string, paths []string) (*Selection, error) {
	own, _ := r.Dirs()
	index := world.Join(own, "pocketto-index-"+name)
	s := &Selection{repo: r, apart: &Repo{W: r.W, Top: r.Top, index: index}, paths: paths}
	s.Discard()
	// Starting from the real index keeps its file times, and a sparse checkout's marks.
	err := r.Change("GIT_ADD_FAILED", "read-tree", "--reset", "--no-recurse-submodules", "--index-output="+index, "HEAD")
	if err == nil {
		err = s.apart.Stage(paths)
	}
	if err != nil {
		return s, err
	}
	output, err := s.apart.query("", "diff-index", "--cached", "--name-only", "--no-renames", "-z", "HEAD", "--")
	s.Empty = output == ""
	return s, err
}

// Commit runs `git commit`, hooks and all. Only HEAD tells whether a commit was made:
// a slow post-commit hook times out after it.
func (s *Selection) Commit(timeout time.Duration, message string) (world.Outcome, error) {
	return s.apart.Attempt(cmp.Or(timeout, HookTimeout), "", "commit", "--quiet", "-m", message)
}

// Committed lists the paths that have changed since a commit, with any that a hook added.
func (s *Selection) Committed(since string) ([]string, error) {
	output, err := s.repo.query("", "diff-tree", "-r", "--name-only", "--no-renames", "-z", since, "HEAD", "--")
	return splitPaths(output), err
}

// Settle makes the real index agree with HEAD about the selected paths and those committed.
func (s *Selection) Settle(committed ...string) error {
	var pathspecs []byte
	for _, path := range slices.Concat(s.paths, committed) {
		pathspecs = append(pathspecs, ":(literal)"+path+"\x00"...)
	}
	return s.repo.feed("GIT_ADD_FAILED", string(pathspecs),
		"reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD")
}

// Discard removes the other index, and the lock of a git that was killed.
func (s *Selection) Discard() {
	_ = s.repo.W.Remove(s.apart.index)
	_ = s.repo.W.Remove(s.apart.index + ".lock")
}
