package snapshot

// An audit is shown every unrecorded commit that its commit reaches. So a task that is logged at the
// audited commit takes only what was seen. One that is logged at a merge of it would take more: what
// was committed in the main checkout meanwhile, and what was written into the merge. Such a task
// goes on in the main checkout, and is tested and audited again as merged.

import (
	"maps"
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

// Unaudited keeps the commits that change the code, and that no audit of these tasks has passed.
func (s *Snapshot) Unaudited(commits []*git.Commit, tasks ...*execlog.Task) []*git.Commit {
	h := s.History
	commits = slices.DeleteFunc(slices.Clone(commits), func(commit *git.Commit) bool {
		return !h.HasFiles(commit) || h.Published(commit)
	})
	if len(commits) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, task := range tasks {
		if verdict := s.Verdict(task); verdict.Passes() && !verdict.Stub() {
			maps.Copy(seen, h.Reach(h.Stored(verdict.Commit())))
		}
	}
	return slices.DeleteFunc(commits, func(commit *git.Commit) bool { return seen[commit.ID] })
}

// MergedUnaudited lists what the merge of a task's audited commit would credit to it unseen.
func (s *Snapshot) MergedUnaudited(task *execlog.Task) []*git.Commit {
	h := s.History
	audited := h.Stored(s.Verdict(task).Commit())
	if task.IsDone() || !h.Live(audited) {
		return nil
	}
	return s.Unaudited(h.Unclaimed(h.MergeOf(audited)), task.Phase.Unfinished()...)
}

// withFoundation adds to a worktree's commits the unrecorded ones that it grew from.
func (s *Snapshot) withFoundation(ahead []*git.Commit, tip string) []*git.Commit {
	h := s.History
	if !slices.ContainsFunc(ahead, h.HasFiles) {
		return ahead
	}
	reached := h.Reach(tip)
	beneath := slices.DeleteFunc(s.Unaudited(h.Stray()), func(commit *git.Commit) bool { return !reached[commit.ID] })
	return git.NewestFirst(append(ahead, beneath...))
}
