package store

import (
	"path"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/world"
)

// Names fixed by convention.
const (
	Artifacts    = "docs/pocket"
	Registration = ".pocket/lifecycle-adapter.json"
	WorktreeDir  = ".worktree"
)

// Project is the surroundings of a plan or spec folder.
type Project struct {
	Top  string // the top of the git work tree; empty outside one
	Root string // what stored paths are relative to: where the registration is, else Top
	Home string // the folder that holds docs/pocket, where a plan's commands run
}

// FindProject looks upwards from dir, and never past the repository's top.
func FindProject(w *world.World, dir string) (Project, error) {
	top, err := git.Top(w, dir)
	if err != nil {
		return Project{}, err
	}
	home, conventional := dir, false
	if at := strings.LastIndex(dir+"/", "/"+Artifacts+"/"); at >= len(top) {
		home, conventional = world.Join(dir[:at]), true
	}
	if top == "" {
		return Project{Root: home, Home: home}, nil
	}
	// Starting at home passes over a registration planted inside a plan or spec.
	root, err := nearest(w, home, top, Registration, func(info world.Info) bool { return info.Mine })
	if root == "" {
		root = top
	}
	if !conventional {
		home = root
	}
	return Project{Top: top, Root: root, Home: home}, err
}

// FindHome is the nearest folder at or above dir that holds docs/pocket.
func FindHome(w *world.World, dir string) (string, error) {
	top, err := git.Boundary(w, dir)
	if err != nil {
		return "", err
	}
	return nearest(w, dir, top, Artifacts, world.Info.IsDir)
}

func nearest(w *world.World, dir, last, name string, accept func(world.Info) bool) (string, error) {
	for ; ; dir = world.Parent(dir) {
		info, err := w.Stat(world.Join(dir, name))
		if err != nil && !world.Is(err, world.Denied) {
			return "", err
		}
		if accept(info) {
			return dir, nil
		}
		if dir == last || dir == world.Parent(dir) {
			return "", nil
		}
	}
}

// Stored is a path as state files hold it.
func (p Project) Stored(abs string) string {
	if rel, ok := world.Rel(p.Root, abs); ok {
		return rel
	}
	return abs
}

// Locate finds the file or folder that a stored path means, trying it from dir
// and each folder up to the root. The path may be that of the project which
// this one was copied from, so its part from docs/pocket on is tried first, and
// alone if it is absolute. Nothing outside the project is ever found.
func (p Project) Locate(w *world.World, dir, stored string) (string, error) {
	stored = strings.ReplaceAll(stored, `\`, "/")
	if at := strings.LastIndex(stored, "/"+Artifacts+"/"); at >= 0 {
		if found, err := p.Locate(w, dir, stored[at+1:]); found != "" || err != nil || world.IsAbs(stored) {
			return found, err
		}
	} else if world.IsAbs(stored) {
		rel, inside := world.Rel(p.Root, w.Abs(stored))
		if !inside {
			return "", nil
		}
		dir, stored = p.Root, rel
	}
	for ; stored != "" && world.Within(p.Root, dir); dir = world.Parent(dir) {
		candidate := world.Join(dir, stored)
		if world.Within(p.Root, candidate) {
			info, err := w.Stat(candidate)
			if info.Exists() {
				return candidate, nil
			}
			if err != nil && !world.Is(err, world.NameTooLong) {
				return "", err
			}
		}
		if dir == world.Parent(dir) {
			break
		}
	}
	return "", nil
}

// Argument is a path as typed, made absolute. One inside a task's worktree
// means the same place in the main checkout, which holds the only live state.
func Argument(w *world.World, typed string) (string, error) {
	abs := w.Abs(typed)
	at := strings.LastIndex(abs, "/"+WorktreeDir+"/")
	if at < 0 {
		return abs, nil
	}
	name, rest, _ := strings.Cut(abs[at+len(WorktreeDir)+2:], "/")
	link, err := w.Stat(world.Join(abs[:at], WorktreeDir, name, ".git"))
	if !link.IsFile() || len(name) < 2 || name[0] != 'T' || strings.Trim(name[1:], "0123456789") != "" {
		return abs, err
	}
	return world.Join(abs[:at], rest), nil
}

// IsSlug reports whether a folder's name can be a plan id.
func IsSlug(name string) bool {
	for part := range strings.SplitSeq(name, "-") {
		if part == "" || strings.Trim(part, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return false
		}
	}
	return true
}

// IsLocal reports whether a stored path stays below the folder it is relative to.
func IsLocal(rel string) bool {
	rel = strings.ReplaceAll(rel, `\`, "/")
	return !world.IsAbs(rel) && path.Clean(rel) != "." && !strings.Contains("/"+rel+"/", "/../")
}
