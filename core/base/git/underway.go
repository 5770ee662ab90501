package git

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

// Operation is a git command that can stop half-way, by its name.
type Operation string

// The operations that `git status` tells of.
const (
	Merge      Operation = "merge"
	Rebase     Operation = "rebase"
	Am         Operation = "am"
	CherryPick Operation = "cherry-pick"
	Revert     Operation = "revert"
	Bisect     Operation = "bisect"
)

// Underway is what git has left half done in a work tree. The zero value is nothing.
type Underway struct {
	Tree      string
	Operation Operation
	Unmerged  []string // conflicts with no operation, as `git stash pop` leaves them
}

// Stopped finds an operation from git's files, with no process.
func (r *Repo) Stopped() (Underway, error) {
	own, _ := r.Dirs()
	entries, err := r.W.List(own)
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry world.Entry) bool { return entry.Name == name })
	}
	u := Underway{Tree: r.Top}
	// A rebase comes first, since it stops in the middle of a merge or a pick of its own.
	switch {
	case has("rebase-merge"):
		u.Operation = Rebase
	case has("rebase-apply"):
		u.Operation, err = r.applying(own)
	case has("MERGE_HEAD"):
		u.Operation = Merge
	case has("CHERRY_PICK_HEAD"):
		u.Operation = CherryPick
	case has("REVERT_HEAD"):
		u.Operation = Revert
	case has("sequencer"):
		u.Operation, err = r.sequencing(own)
	}
	if u.Operation == "" && has("BISECT_LOG") {
		u.Operation = Bisect
	}
	return u, err
}

// applying tells `git am` from the rebase that shares its folder.
func (r *Repo) applying(own string) (Operation, error) {
	marker, err := r.W.Stat(world.Join(own, "rebase-apply", "applying"))
	if marker.Exists() {
		return Am, nil
	}
	return Rebase, err
}

// sequencing names a series of picks or reverts that waits between two commits.
func (r *Repo) sequencing(own string) (Operation, error) {
	todo, err := r.W.Read(world.Join(own, "sequencer", "todo"), outputLimit)
	switch {
	case world.Absent(err):
		return "", nil
	case strings.HasPrefix(todo, "revert"):
		return Revert, nil
	}
	return CherryPick, err
}

// Unsettled is Stopped, but also asks git for unmerged paths.
func (r *Repo) Unsettled() (Underway, error) {
	u, err := r.Stopped()
	if u.Operation != "" || err != nil {
		return u, err
	}
	output, err := r.query("", "ls-files", "--unmerged", "-z")
	for _, stage := range splitPaths(output) {
		_, path, _ := strings.Cut(stage, "\t")
		u.Unmerged = append(u.Unmerged, path)
	}
	u.Unmerged = slices.Compact(u.Unmerged)
	return u, err
}

// Refusal is nil for a tree at rest. In any other, HEAD and the files are not the branch's,
// and an abort would undo whatever was recorded.
func (u Underway) Refusal(shell diag.Shell) *diag.Finding {
	const code = "GIT_OPERATION_IN_PROGRESS"
	if u.Operation == "" {
		if u.Unmerged == nil {
			return nil
		}
		return diag.Fail(code, "these paths are unmerged: %s", diag.Some(u.Unmerged)).In(u.Tree).
			With(diag.Details{Paths: u.Unmerged}).Remedy("resolve the conflicts, and `git add` each file")
	}
	end := "--abort"
	if u.Operation == Bisect {
		end = "reset"
	}
	return diag.Fail(code, "a `git %s` is in progress", u.Operation).In(u.Tree).
		With(diag.Details{Operation: string(u.Operation)}).
		Remedy("finish it, or give it up: %s", shell.Words("git", "-C", u.Tree, string(u.Operation), end))
}
