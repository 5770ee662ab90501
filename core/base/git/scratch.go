package git

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/world"
)

// AddScratchCheckout checks a commit out on no branch, and runs no hook.
func (r *Repo) AddScratchCheckout(dir, commit string) error {
	return r.Change("GIT_WORKTREE_FAILED",
		"-c", "core.hooksPath=/dev/null", "worktree", "add", "--quiet", "--force", "--force", "--detach", dir, commit)
}

// RemoveScratchCheckout deletes one with all that is in it. git removes a link and does not follow it.
// One that cannot be removed now is tried again later.
func (r *Repo) RemoveScratchCheckout(dir string) {
	// The second --force is for the lock that a killed `worktree add` leaves.
	_, _ = r.Attempt(HookTimeout, "", "worktree", "remove", "--force", "--force", dir)
}

// OutsideCommits lists what a fresh checkout would lack: the ignored files and whole
// ignored folders, and the entries of each submodule.
func (r *Repo) OutsideCommits() ([]string, error) {
	output, err := r.query("",
		"status", "--porcelain=v1", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range splitPaths(output) {
		if name, isIgnored := strings.CutPrefix(entry, "!! "); isIgnored {
			paths = append(paths, strings.TrimSuffix(name, "/"))
		}
	}
	inSubmodules, err := r.submoduleEntries()
	return slices.Concat(paths, inSubmodules), err
}

func (r *Repo) submoduleEntries() ([]string, error) {
	if info, _ := r.W.Stat(world.Join(r.Top, ".gitmodules")); !info.Exists() {
		return nil, nil
	}
	output, err := r.query("", "ls-files", "-z", "--stage")
	var paths []string
	for _, line := range splitPaths(output) {
		if _, name, _ := strings.Cut(line, "\t"); strings.HasPrefix(line, "160000 ") {
			entries, _ := r.W.List(world.Join(r.Top, name))
			for _, entry := range entries {
				if entry.Name != ".git" {
					paths = append(paths, path.Join(name, entry.Name))
				}
			}
		}
	}
	return paths, err
}
