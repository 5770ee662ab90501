package snapshot

import (
	"cmp"
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
)

// Work is the commits of a task that are up for testing and audit.
type Work struct {
	Task     *execlog.Task
	Worktree *Worktree     // nil in the main checkout
	Commits  []*git.Commit // newest first
	Files    []string      // the code that they change; none means that there is no work
	Head     string        // what its tests run on
	Tip      string        // what a test run or a verdict must take in
	Commit   string        // what a verdict records
	Run      review.Run    // the latest run that takes the tip in
}

// Work finds a gathered task's commits.
func (s *Snapshot) Work(task *execlog.Task) *Work {
	h := s.History
	w := &Work{Task: task, Worktree: s.InWorktree(task), Head: h.Head, Tip: h.Head, Commit: h.Head}
	if w.Worktree != nil && h.Live(w.Worktree.Tip) && s.Claimant(task.Phase) == task {
		w.Worktree = nil // it was committed in the main checkout after all
	}
	switch {
	case w.Worktree != nil:
		tip := w.Worktree.Tip
		w.Commits, w.Head, w.Tip, w.Commit = s.withFoundation(h.Ahead(tip), tip), tip, tip, tip
	case task.Commit() != "":
		s.correctedWork(w)
	default:
		s.newWork(w)
	}
	w.Files = h.Files(w.Commits...)
	w.Run = s.LastRun(task, w.Tip)
	return w
}

// LastRun is the latest run of a task's tests that takes a commit in, unless its packet has changed since.
func (s *Snapshot) LastRun(task *execlog.Task, commit string) review.Run {
	takesIn := func(run review.Run) bool { return s.History.Saw(run.Commit(), commit) || run.Commit() == commit }
	if run := s.Evidence(task).Last(takesIn); !task.RewordedSince(run.Object) {
		return run
	}
	return review.Run{}
}

// newWork takes the commits that the log does not account for, but for a
// trailing run that is plainly another task's.
func (s *Snapshot) newWork(w *Work) {
	h := s.History
	w.Commits = h.Unclaimed(h.Head)
	if s.allOthers(w.Task, w.Commits) {
		// A pass with no changes must not vouch for them.
		w.Commit = cmp.Or(w.Commits[len(w.Commits)-1].FirstParent(), w.Commit)
		w.Tip, w.Commits = w.Commit, nil
		return
	}
	newest := s.newestOwn(w.Task, w.Commits)
	if newest < 0 {
		return
	}
	w.Tip = w.Commits[newest].ID
	if othersFollow := slices.ContainsFunc(w.Commits[:newest], h.ChangesCode); othersFollow {
		w.Commit = w.Tip
		w.Commits = slices.DeleteFunc(w.Commits, func(commit *git.Commit) bool { return !h.Contains(w.Tip, commit.ID) })
	}
}

// newestOwn is the position of a task's last change to the code among some commits, newest first, or -1.
func (s *Snapshot) newestOwn(task *execlog.Task, commits []*git.Commit) int {
	h, lastRun := s.History, s.Evidence(task).Latest()
	failing := lastRun.Status() == review.RunFailed || s.Verdict(task).Fails()
	declared := func(commit *git.Commit) bool { return s.touches(task, commit) }
	newest := slices.IndexFunc(commits, func(commit *git.Commit) bool {
		anothers := slices.ContainsFunc(task.Phase.Unfinished(), func(t *execlog.Task) bool { return s.touches(t, commit) })
		// After a failure, whatever is new may be the fix.
		mayBeFix := failing && !h.Saw(lastRun.Commit(), commit.ID)
		return h.ChangesCode(commit) && (declared(commit) || !anothers || mayBeFix)
	})
	if newest < 0 || !slices.ContainsFunc(commits[newest:], declared) {
		return slices.IndexFunc(commits, h.ChangesCode)
	}
	return newest
}

// correctedWork is what has changed a DONE task's files since its audit, or
// with no correction its own range.
func (s *Snapshot) correctedWork(w *Work) {
	h, task := s.History, w.Task
	lost := false
	for _, correction := range h.Touching(task.Phase, task) {
		fixes := h.Fixes(correction)
		w.Commits = append(w.Commits, fixes...)
		lost = lost || fixes == nil
	}
	if w.Commits == nil {
		w.Commits = slices.Clone(h.Range(task))
	}
	// A fix that could not be recorded as a correction must be seen too.
	if len(task.Phase.Unfinished()) == 0 {
		w.Commits = append(w.Commits, h.Stray()...)
	}
	git.NewestFirst(w.Commits)
	newest := h.Current(task.Commit())
	if len(w.Commits) > 0 && !h.Contains(newest, w.Commits[0].ID) {
		newest = w.Commits[0].ID
	}
	inOneLine := newest != "" && h.Contains(newest, h.Current(task.Commit())) &&
		!slices.ContainsFunc(w.Commits, func(commit *git.Commit) bool { return !h.Contains(newest, commit.ID) })
	if inOneLine && !lost {
		w.Tip, w.Commit = newest, newest
	}
}
