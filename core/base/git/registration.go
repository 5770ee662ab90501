// A linked worktree and its repository point at each other by absolute path, so
// a renamed or copied project breaks both pointers. We rewrite the two files that
// gitrepository-layout(5) describes. `git worktree repair` would follow a copy's
// pointers, and take the worktrees away from the original.

package git

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/world"
)

// Registration is a linked worktree's folder inside the repository.
type Registration struct {
	Dir      string
	Checkout string // where it says that the worktree is
}

// Registrations lists them with no process.
func (r *Repo) Registrations() ([]Registration, error) {
	_, common := r.Dirs()
	entries, err := r.W.List(world.Join(common, "worktrees"))
	var registrations []Registration
	for _, entry := range entries {
		dir := world.Join(common, "worktrees", entry.Name)
		text, err := r.W.Read(world.Join(dir, "gitdir"), 8192)
		if world.Absent(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		pointer := r.W.Slashed(strings.TrimSpace(text))
		if !world.IsAbs(pointer) {
			pointer = world.Join(dir, pointer)
		}
		registrations = append(registrations, Registration{Dir: dir, Checkout: world.Parent(r.W.Abs(pointer))})
	}
	return registrations, err
}

// Connected reports whether the folder that a registration names points back at it.
func (r *Repo) Connected(registration Registration) bool {
	own, _ := (&Repo{W: r.W, Top: registration.Checkout}).Dirs()
	theirs, err := r.W.Resolve(own)
	ours, _ := r.W.Resolve(registration.Dir)
	return err == nil && theirs == ours
}

// Pointers is what to write, in order, for a registration and a worktree in dir to find each other.
func (registration Registration) Pointers(dir string) [][2]string {
	return [][2]string{
		{world.Join(dir, ".git"), "gitdir: " + registration.Dir + "\n"},
		{world.Join(registration.Dir, "gitdir"), world.Join(dir, ".git") + "\n"},
	}
}

// Pruned reports a worktree in dir whose registration is gone, and gives the name that it had.
func (r *Repo) Pruned(dir string) (name string, pruned bool) {
	text, _ := r.W.Read(world.Join(dir, ".git"), 8192)
	target, isPointer := strings.CutPrefix(r.W.Slashed(strings.TrimSpace(text)), "gitdir: ")
	if !isPointer || path.Base(path.Dir(target)) != "worktrees" {
		return "", false
	}
	if !world.IsAbs(target) {
		target = world.Join(dir, target)
	}
	info, err := r.W.Stat(target)
	return path.Base(target), err == nil && !info.Exists()
}

// Modules lists the git folders that `git submodule` has made for a linked worktree.
func (r *Repo) Modules(registration Registration) ([]string, error) {
	return r.gitDirsIn(world.Join(registration.Dir, "modules"))
}

func (r *Repo) gitDirsIn(dir string) (found []string, err error) {
	entries, err := r.W.List(dir)
	isGitDir := slices.Contains(entries, world.Entry{Name: "HEAD", Kind: "file"})
	if isGitDir {
		found = append(found, dir)
	}
	for _, entry := range entries {
		if entry.Kind == "dir" && (!isGitDir || entry.Name == "modules") {
			inner, err := r.gitDirsIn(world.Join(dir, entry.Name))
			if err != nil {
				return nil, err
			}
			found = append(found, inner...)
		}
	}
	return found, err
}
