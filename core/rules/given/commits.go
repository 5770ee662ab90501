package given

import (
	"maps"
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/model/snapshot"
)

// ID is the id of the commit with this name.
func ID(name string) string { return store.Hash(name)[:40] }

// Commit adds a commit on HEAD that changes some files.
func (b *Builder) Commit(name string, files ...string) *Builder {
	b.repo.head = b.repo.add(name, files, b.repo.head)
	return b
}

// Reset moves HEAD to a commit. Those that it leaves behind stay in the clone.
func (b *Builder) Reset(commit string) *Builder {
	b.repo.head = ID(commit)
	return b
}

// OnBranch names the branch that is checked out; empty detaches HEAD.
func (b *Builder) OnBranch(branch string) *Builder {
	b.repo.branch = branch
	return b
}

// Worktree opens a task's worktree at HEAD, and sets it up.
func (b *Builder) Worktree(task string) *Builder {
	tree := worktreeOf(task)
	tree.Open, tree.Tip = true, b.repo.head
	tree.HasNote, tree.Note = true, snapshot.Note{Plan: PlanDir, Ready: true}
	b.Trees[task] = tree
	return b
}

// CommitIn adds a commit in a task's worktree.
func (b *Builder) CommitIn(task, name string, files ...string) *Builder {
	tree := b.Trees[task]
	tree.Tip = b.repo.add(name, files, tree.Tip)
	return b
}

// Merge merges a task's worktree into HEAD.
func (b *Builder) Merge(task, name string) *Builder {
	b.repo.head = b.repo.add(name, []string{File(task)}, b.repo.head, b.Trees[task].Tip)
	b.repo.diffs[b.repo.head].Own = nil
	return b
}

func worktreeOf(task string) *snapshot.Worktree {
	return &snapshot.Worktree{ID: task, Path: Top + "/" + store.WorktreeDir + "/" + task, Branch: "task/" + task}
}

// repository is a history.Repository over a list of commits.
type repository struct {
	commits      []git.Commit // oldest first
	diffs        map[string]*git.Diff
	head, branch string
}

func newRepository() *repository {
	r := &repository{diffs: map[string]*git.Diff{}, branch: "feature"}
	r.head = r.add(Baseline, nil)
	return r
}

func (r *repository) add(name string, files []string, parents ...string) string {
	var changes []git.Change
	for _, file := range files {
		changes = append(changes, git.Change{Path: file, Before: "before " + name, After: "after " + name})
	}
	id := ID(name)
	r.commits = append(r.commits, git.Commit{ID: id, Parents: parents, Subject: name})
	r.diffs[id] = &git.Diff{Own: changes, Whole: changes}
	return id
}

func (r *repository) ids() []string { return slices.Sorted(maps.Keys(r.diffs)) }

func (r *repository) Shallow() bool { return false }

func (r *repository) Branch() (string, error) { return r.branch, nil }

func (r *repository) Commits(revisions ...string) (map[string]string, error) {
	found := map[string]string{"HEAD": r.head}
	for _, revision := range revisions {
		if r.diffs[revision] != nil {
			found[revision] = revision
		}
	}
	return found, nil
}

func (r *repository) Graph(tips, floors []string) (*git.Graph, error) {
	wanted, below := r.reach(tips), r.reach(floors)
	var commits []*git.Commit
	for _, commit := range slices.Backward(r.commits) {
		if wanted[commit.ID] && !below[commit.ID] {
			commits = append(commits, &commit)
		}
	}
	return git.NewGraph(commits), nil
}

func (r *repository) reach(tips []string) map[string]bool {
	reached := map[string]bool{}
	for _, tip := range tips {
		reached[tip] = true
	}
	for _, commit := range slices.Backward(r.commits) {
		for _, parent := range commit.Parents {
			reached[parent] = reached[parent] || reached[commit.ID]
		}
	}
	return reached
}

func (r *repository) Diffs([]*git.Commit) (map[string]*git.Diff, error) { return r.diffs, nil }

// PatchIDs finds no two commits alike, since each writes its own name.
func (r *repository) PatchIDs(commits []string, _ func(string) bool) (map[string]string, error) {
	ids := map[string]string{}
	for _, id := range commits {
		ids[id] = id
	}
	return ids, nil
}
