package git

import (
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

// HookTimeout bounds a command that may run the user's hooks.
const HookTimeout = 2 * time.Minute

// Dirt is a path that differs from HEAD. Paths are relative to the top.
type Dirt struct {
	Path      string
	Staged    bool
	Unstaged  bool
	Untracked bool
	Deleted   bool
}

// Status lists what is uncommitted, file by file, with both names of a rename.
func (r *Repo) Status() ([]Dirt, error) { return r.status() }

// DeepStatus also lists the submodules whose changes git is configured to pass over.
func (r *Repo) DeepStatus() ([]Dirt, error) { return r.status("--ignore-submodules=none") }

func (r *Repo) status(options ...string) ([]Dirt, error) {
	return r.withoutTakenOut(func() ([]Dirt, error) { return r.rawStatus(options) })
}

func (r *Repo) rawStatus(options []string) ([]Dirt, error) {
	args := []string{"status", "--porcelain=v1", "-z", "--untracked-files=all", "--no-renames"}
	output, err := r.query("", append(args, options...)...)
	var dirt []Dirt
	for entry := range strings.SplitSeq(output, "\x00") {
		if len(entry) > 3 {
			index, tree := entry[0], entry[1]
			dirt = append(dirt, Dirt{
				Path:      entry[3:],
				Staged:    index != ' ' && index != '?',
				Unstaged:  tree != ' ',
				Untracked: index == '?',
				Deleted:   index == 'D' || tree == 'D',
			})
		}
	}
	return dirt, err
}

// Conflicts lists the paths that a merge left unresolved.
func (r *Repo) Conflicts() ([]string, error) {
	output, err := r.query("", "diff", "--name-only", "--diff-filter=U", "-z", "--no-ext-diff")
	return splitPaths(output), err
}

// Ignored returns those of the paths that are ignored and not tracked.
func (r *Repo) Ignored(paths []string) ([]string, error) {
	var input strings.Builder
	for _, path := range paths {
		input.WriteString("./" + path + "\x00")
	}
	output, err := r.ask(input.String(), "check-ignore", "-z", "--stdin")
	ignored := splitPaths(output)
	for i := range ignored {
		ignored[i] = strings.TrimPrefix(ignored[i], "./")
	}
	return ignored, err
}

// Tracks reports whether a path is in the index.
func (r *Repo) Tracks(path string) (bool, error) {
	output, err := r.query("", "ls-files", "-z", "--", ":(literal)"+path)
	return output != "", err
}

func splitPaths(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// Worktree is one checkout of the repository.
type Worktree struct {
	Path, Head, Branch string
	Gone               bool // registered, but its folder was deleted
}

// Worktrees lists every checkout, the main one first.
func (r *Repo) Worktrees() ([]Worktree, error) {
	output, err := r.query("", "worktree", "list", "--porcelain")
	var trees []Worktree
	for line := range strings.SplitSeq(output, "\n") {
		key, value, _ := strings.Cut(line, " ")
		if key == "worktree" {
			trees = append(trees, Worktree{Path: r.W.Abs(value)})
		} else if len(trees) > 0 {
			switch tree := &trees[len(trees)-1]; key {
			case "HEAD":
				tree.Head = value
			case "branch":
				tree.Branch = strings.TrimPrefix(value, "refs/heads/")
			case "prunable":
				tree.Gone = true
			}
		}
	}
	return trees, err
}

// PlainlyCheckedOut reports, with no process, that dir is a worktree of this repository
// on that branch. Where git's files do not say so at once, only Worktrees can tell.
func (r *Repo) PlainlyCheckedOut(branch, dir string) bool {
	_, ours := r.Dirs()
	own, common := (&Repo{W: r.W, Top: dir}).Dirs()
	head, _ := r.W.Read(world.Join(own, "HEAD"), 8192)
	back, _ := r.W.Read(world.Join(own, "gitdir"), 8192)
	onBranch := strings.TrimSpace(head) == "ref: "+BranchRef(branch)
	return common == ours && onBranch && strings.TrimSpace(back) == world.Join(dir, ".git")
}

// Attempt runs a command that changes the repository, and leaves its outcome to the caller.
func (r *Repo) Attempt(timeout time.Duration, input string, args ...string) (world.Outcome, error) {
	if !r.W.MayWrite {
		return world.Outcome{}, diag.Fail("INTERNAL_ERROR", "this command may not change the repository")
	}
	return r.run(timeout, input, args)
}

// Change runs such a command, and reports a failure under code.
func (r *Repo) Change(code string, args ...string) error { return r.feed(code, "", args...) }

func (r *Repo) feed(code, input string, args ...string) error {
	outcome, err := r.Attempt(HookTimeout, input, args...)
	if err == nil && !outcome.Succeeded() {
		return r.Failure(code, args[0], outcome)
	}
	return err
}

// UpdateRefs carries out instructions of git-update-ref(1), all or none.
func (r *Repo) UpdateRefs(code string, instructions []string) error {
	if len(instructions) == 0 {
		return nil
	}
	return r.feed(code, strings.Join(instructions, "\n")+"\n", "update-ref", "--stdin")
}

// Stage puts exactly these paths in the index, as they are on disk.
func (r *Repo) Stage(paths []string) error {
	return r.feed("GIT_ADD_FAILED", strings.Join(paths, "\x00")+"\x00", "update-index", "--add", "--remove", "-z", "--stdin")
}
