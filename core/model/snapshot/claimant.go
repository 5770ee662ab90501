package snapshot

import (
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/history"
)

// overlap counts the files of a commit that a task declares.
func (s *Snapshot) overlap(task *execlog.Task, commit *git.Commit) int {
	return history.CountCovered(s.Declared(task), s.History.SharedFiles(commit))
}

// Claimant is the task that the main checkout's unrecorded commits belong to, or nil.
func (s *Snapshot) Claimant(phase *execlog.Phase) *execlog.Task {
	h, ready := s.History, s.Startable(phase)
	stray := slices.DeleteFunc(h.Stray(), func(commit *git.Commit) bool {
		forReady := slices.ContainsFunc(ready, func(task *execlog.Task) bool { return s.overlap(task, commit) > 0 })
		return slices.ContainsFunc(phase.Tasks, func(task *execlog.Task) bool {
			if tree := s.InWorktree(task); tree != nil && s.Merged(task, tree) {
				return h.Contains(tree.Tip, commit.ID)
			}
			return task.Status() == execlog.Blocked && (s.examined(task, commit) || !forReady && s.overlap(task, commit) > 0)
		})
	})
	if len(h.SharedFiles(git.NewestFirst(slices.Clone(stray))...)) == 0 {
		return nil
	}
	var best *execlog.Task
	most := 0
	for _, task := range ready {
		score := 1
		for i, commit := range stray {
			if s.overlap(task, commit) > 0 {
				score = max(score, 3+len(stray)-i) // the oldest commit is taken first
			}
			if s.examined(task, commit) {
				score = 4 + len(stray)
			}
		}
		if score == 1 && !s.Manual(task) {
			score = 2
		}
		if tree := s.InWorktree(task); score > most && (tree == nil || score > 2 && h.Live(tree.Tip) && !s.Merged(task, tree)) {
			best, most = task, score
		}
	}
	return best
}

// examined reports whether a task's tests or audit have taken a commit as its work.
func (s *Snapshot) examined(task *execlog.Task, commit *git.Commit) bool {
	verdict := s.Verdict(task)
	return !verdict.Stub() && s.History.Saw(verdict.Commit(), commit.ID) ||
		s.Evidence(task).Last(func(run review.Run) bool { return !run.Bool("no_changes") && s.History.Saw(run.Commit(), commit.ID) }).Object != nil
}

// allOthers reports commits with changes to the code, each plainly another unfinished task's.
func (s *Snapshot) allOthers(task *execlog.Task, commits []*git.Commit) bool {
	code := slices.DeleteFunc(slices.Clone(commits), func(commit *git.Commit) bool { return !s.History.HasFiles(commit) })
	return len(code) > 0 && !slices.ContainsFunc(code, func(commit *git.Commit) bool {
		claims := func(t *execlog.Task) bool { return s.overlap(t, commit) > 0 || s.examined(t, commit) }
		return claims(task) || !slices.ContainsFunc(task.Phase.Unfinished(), claims)
	}) && s.Claimant(task.Phase) != task
}

// Merged reports a worktree whose passed work is in the main checkout, but not yet in the log.
func (s *Snapshot) Merged(task *execlog.Task, tree *Worktree) bool {
	return s.History.Live(tree.Tip) && s.Verdict(task).Passes() && s.History.Stored(s.Verdict(task).Commit()) == tree.Tip
}
