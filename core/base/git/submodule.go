// A worktree's submodule is a clone of the main checkout's copy, and commits go
// back by a fetch between the two folders, so neither needs a network. A linked
// worktree of that copy would share its configuration, which `git submodule
// update` rewrites to point at whichever folder it ran in.

package git

import (
	"slices"
	"strings"

	"pocketto/core/base/world"
)

// Gitlink is a submodule, or any repository that was committed inside another.
type Gitlink struct{ Path, Commit string }

// Gitlink is the submodule that a change adds or moves, if it does.
func (c Change) Gitlink() (Gitlink, bool) {
	commit, found := strings.CutPrefix(c.After, gitlinkMode)
	return Gitlink{c.Path, commit}, found
}

// Gitlinks lists the submodules of a commit.
func (r *Repo) Gitlinks(commit string) ([]Gitlink, error) {
	entries, err := r.entries(commit)
	var links []Gitlink
	for _, entry := range entries {
		if entry.mode == gitlinkMode {
			links = append(links, Gitlink{entry.path, entry.id})
		}
	}
	return links, err
}

// Inner is the repository that is checked out at a path of this one, or nil.
func (r *Repo) Inner(path string) (*Repo, error) {
	if r == nil {
		return nil, nil
	}
	info, err := r.W.Stat(world.Join(r.Top, path, ".git"))
	if !info.Exists() {
		return nil, err
	}
	return &Repo{W: r.W, Top: world.Join(r.Top, path)}, nil
}

// Holds reports whether a repository, which may be nil, has a commit.
func (r *Repo) Holds(commit string) (bool, error) {
	if r == nil {
		return false, nil
	}
	found, err := r.Commits(commit)
	return len(found) > 0, err
}

// HasCheckedOut is false of a repository whose files were never written.
func (r *Repo) HasCheckedOut() (bool, error) {
	own, _ := r.Dirs()
	info, err := r.W.Stat(world.Join(own, "index"))
	return info.Exists(), err
}

// CloneTo copies the repository with all its objects, and checks nothing out.
func (r *Repo) CloneTo(dir string) (*Repo, error) {
	if err := r.transfer("clone", "--quiet", "--no-checkout", "--origin", "origin", "--", r.Top, dir); err != nil {
		return nil, err
	}
	return r.shareOrigin(dir)
}

// StartTwin makes an empty repository with the same origin.
func (r *Repo) StartTwin(dir string) (*Repo, error) {
	if err := r.transfer("init", "--quiet", "--", dir); err != nil {
		return nil, err
	}
	return r.shareOrigin(dir)
}

func (r *Repo) shareOrigin(dir string) (*Repo, error) {
	twin := &Repo{W: r.W, Top: dir}
	url, err := r.Config("remote.origin.url")
	if url == "" || err != nil {
		return twin, err
	}
	if err := twin.transfer("config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"); err != nil {
		return nil, err
	}
	return twin, twin.transfer("config", "--", "remote.origin.url", url)
}

// KeptRef is the name that keeps git from collecting a commit that Take fetched.
func KeptRef(commit string) string { return "refs/pocketto/" + commit }

// Take fetches commits from another copy on this disk.
func (r *Repo) Take(from *Repo, commits ...string) error {
	args := []string{"--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow", "--", from.Top}
	for _, commit := range commits {
		args = append(args, commit+":"+KeptRef(commit))
	}
	return r.transfer("fetch", args...)
}

// Detach checks a commit out, unless that would replace any file that git cannot bring back.
func (r *Repo) Detach(commit string) error {
	return r.transfer("checkout", "--quiet", "--detach", "--no-overwrite-ignore", "--no-recurse-submodules", commit)
}

func (r *Repo) transfer(command string, args ...string) error {
	// Only version 2 of the protocol serves a commit that no ref names.
	settings := []string{"-c", "protocol.file.allow=always", "-c", "protocol.version=2", command}
	outcome, err := r.Attempt(HookTimeout, "", append(settings, args...)...)
	if err == nil && !outcome.Succeeded() {
		return r.Failure("GIT_WORKTREE_FAILED", command, outcome)
	}
	return err
}

// TipsMissingFrom lists the newest of the commits that were made here and that another
// copy lacks. Branches, stashes and commits that only a reflog remembers all count.
func (r *Repo) TipsMissingFrom(other *Repo) ([]string, error) {
	output, err := r.query("", "rev-list", "--parents", "--all", "--reflog", "--not", "--remotes")
	if err != nil {
		return nil, err
	}
	var commits, parents []string
	for line := range strings.Lines(output) {
		ids := strings.Fields(line)
		commits, parents = append(commits, ids[0]), append(parents, ids[1:]...)
	}
	hasChild := setOf(parents)
	tips := slices.DeleteFunc(commits, func(commit string) bool { return hasChild[commit] })
	if len(tips) == 0 {
		return nil, nil
	}
	held, err := other.Commits(tips...)
	return slices.DeleteFunc(tips, func(commit string) bool { return held[commit] != "" }), err
}
