package git

// A folder is the top of a work tree when its .git is a git directory, or a file
// that names one. As git does, the search passes over any other .git folder, and
// stops at a .git file even when that is broken. No process is started, since
// every command and hook asks, also in the sandbox.

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

const (
	linkPrefix  = "gitdir: "
	maxLinkSize = 8192
	minIDLength = 40
)

// Top is the top of the work tree that dir is in, or empty. A broken .git file is refused.
func Top(w *world.World, dir string) (string, error) {
	top, isLink, err := search(w, dir)
	if isLink {
		err = checkLink(w, top)
	}
	if err != nil {
		return "", err
	}
	return top, nil
}

// Boundary is Top for a caller that only needs to know where the project ends, and runs no git there.
func Boundary(w *world.World, dir string) (string, error) {
	top, _, err := search(w, dir)
	return top, err
}

func search(w *world.World, dir string) (top string, isLink bool, err error) {
	ceilings := ceilingsAbove(w)
	for {
		entry := world.Join(dir, ".git")
		info, err := w.Stat(entry)
		found := info.IsFile()
		if info.IsDir() {
			found, err = isGitDir(w, entry)
		}
		if found {
			return dir, info.IsFile(), nil
		}
		if err != nil && !world.Is(err, world.Denied) {
			return "", false, err
		}
		parent := world.Parent(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return "", false, nil
		}
		dir = parent
	}
}

// ceilingsAbove lists the folders that git does not climb into. The working directory is never one.
func ceilingsAbove(w *world.World) []string {
	separator := ":"
	if w.Windows {
		separator = ";"
	}
	var ceilings []string
	for dir := range strings.SplitSeq(w.Env("GIT_CEILING_DIRECTORIES"), separator) {
		if world.IsAbs(w.Slashed(dir)) && !world.Within(w.Dir, w.Abs(dir)) {
			ceilings = append(ceilings, w.Abs(dir))
		}
	}
	return ceilings
}

// isGitDir looks for what git does: a HEAD that names a ref or a commit, objects and refs.
func isGitDir(w *world.World, dir string) (bool, error) {
	head, err := readSmall(w, world.Join(dir, "HEAD"))
	if err != nil || !isHead(head) {
		return false, err
	}
	common, err := readSmall(w, world.Join(dir, "commondir"))
	if err != nil {
		return false, err
	}
	for _, name := range []string{"objects", "refs"} {
		info, err := w.Stat(world.Join(linked(w, dir, common), name))
		if !info.IsDir() {
			return false, err
		}
	}
	return true, nil
}

func isHead(text string) bool {
	if ref, isSymbolic := strings.CutPrefix(text, "ref:"); isSymbolic {
		return strings.HasPrefix(strings.TrimSpace(ref), "refs/")
	}
	return len(text) >= minIDLength && IsID(text[:minIDLength])
}

func checkLink(w *world.World, top string) error {
	file := world.Join(top, ".git")
	text, err := readSmall(w, file)
	target, named := strings.CutPrefix(text, linkPrefix)
	valid := false
	if named {
		valid, err = isGitDir(w, linked(w, top, target))
	}
	switch {
	case valid || world.Is(err, world.Denied): // the sandbox cannot see where a worktree's link leads
		return nil
	case err != nil:
		return err
	}
	broken := diag.Fail("NOT_A_REPOSITORY", "this file leads to no git repository").In(file)
	if named {
		return broken.Remedy("if the repository was moved, run `git worktree repair` there; if it is gone, delete this file")
	}
	return broken.Remedy("delete it, or run `git init` in the project's own folder")
}

// readSmall reads one of git's one-line files. Whatever is not such a file is empty.
func readSmall(w *world.World, file string) (string, error) {
	text, err := w.Read(file, maxLinkSize)
	isOther := world.Is(err, world.IsDirectory) || world.Is(err, world.NotRegular) || world.Is(err, world.TooLarge)
	if isOther || world.Absent(err) {
		return "", nil
	}
	return strings.TrimRight(text, "\r\n"), err
}

// linked is the path that a file in dir names.
func linked(w *world.World, dir, target string) string {
	target = w.Slashed(target)
	if world.IsAbs(target) {
		return w.Abs(target)
	}
	return world.Join(dir, target)
}
