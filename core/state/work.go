package state

import (
	"slices"
	"sort"

	"pocketto/core/execlog"
	"pocketto/core/git"
	"pocketto/core/review"
	"pocketto/core/world"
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

// OpenWork loads a plan, without its lock, and finds a task's work.
func OpenWork(w *world.World, planDir, id string) (*Snapshot, *Work, error) {
	s, err := Open(w, planDir)
	if err != nil {
		return nil, nil, err
	}
	work, err := s.FindWork(id)
	return s, work, err
}

// FindWork gathers a task's phase, and finds its work.
func (s *Snapshot) FindWork(id string, revisions ...string) (*Work, error) {
	task, err := s.FindTask(id)
	if err == nil {
		err = s.GatherWork(task.Phase, revisions...)
	}
	if err != nil {
		return nil, err
	}
	return s.Work(task), nil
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
		w.Commits, w.Head, w.Tip, w.Commit = h.Ahead(tip), tip, tip, tip
	case task.Commit() != "":
		s.correctedWork(w)
	default:
		s.newWork(w)
	}
	w.Files = h.Files(w.Commits...)
	w.Run = s.Evidence(task).Last(func(run review.Run) bool { return h.Saw(run.Commit(), w.Tip) || run.Commit() == w.Tip })
	return w
}

// newWork takes the commits that the log does not account for, but for a
// trailing run that is plainly another task's.
func (s *Snapshot) newWork(w *Work) {
	h := s.History
	w.Commits = h.Unclaimed(h.Head)
	last := s.Evidence(w.Task).Last(func(review.Run) bool { return true })
	failing := last.Status() == review.RunFailed || s.Verdict(w.Task).Fails()
	own := slices.IndexFunc(w.Commits, func(commit *git.Commit) bool {
		others := slices.ContainsFunc(w.Task.Phase.Unfinished(), func(other *execlog.Task) bool { return s.overlap(other, commit) > 0 })
		// After a failure, whatever is new may be the fix.
		return h.ChangesCode(commit) && (s.overlap(w.Task, commit) > 0 || !others || failing && !h.Saw(last.Commit(), commit.ID))
	})
	if own < 0 || !slices.ContainsFunc(w.Commits[own:], func(commit *git.Commit) bool { return s.overlap(w.Task, commit) > 0 }) {
		own = slices.IndexFunc(w.Commits, h.ChangesCode)
	}
	if own < 0 {
		return
	}
	if w.Tip = w.Commits[own].ID; slices.ContainsFunc(w.Commits[:own], h.ChangesCode) {
		w.Commit = w.Tip
		w.Commits = slices.DeleteFunc(w.Commits, func(commit *git.Commit) bool { return !h.Contains(w.Tip, commit.ID) })
	}
}

// correctedWork is what has changed a DONE task's files since its audit, or
// with no correction its own range.
func (s *Snapshot) correctedWork(w *Work) {
	h, task := s.History, w.Task
	lost := false
	for _, correction := range h.Touching(task.Phase, task) {
		if commit := h.Get(h.Current(correction.Commit())); commit != nil {
			w.Commits = append(w.Commits, commit)
		} else {
			lost = true
		}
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

// overlap counts the files of a commit that a task declares.
func (s *Snapshot) overlap(task *execlog.Task, commit *git.Commit) int {
	return len(slices.DeleteFunc(s.History.Files(commit), func(file string) bool { return !Declares(s.Declared(task), file) }))
}

// Startable lists a phase's unfinished tasks that wait for nothing, critical path first.
func (s *Snapshot) Startable(phase *execlog.Phase) []*execlog.Task {
	tasks := slices.DeleteFunc(phase.Unfinished(), func(task *execlog.Task) bool {
		return task.Status() == execlog.Blocked || slices.ContainsFunc(s.Depends(task), func(d *execlog.Task) bool { return !d.IsDone() })
	})
	heights := s.Heights()
	sort.SliceStable(tasks, func(a, b int) bool { return heights[tasks[a]] > heights[tasks[b]] })
	return tasks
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
	if len(h.Files(git.NewestFirst(slices.Clone(stray))...)) == 0 {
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

// examined reports whether a task's tests or audit have seen a commit.
func (s *Snapshot) examined(task *execlog.Task, commit *git.Commit) bool {
	return s.History.Saw(s.Verdict(task).Commit(), commit.ID) ||
		s.Evidence(task).Last(func(run review.Run) bool { return s.History.Saw(run.Commit(), commit.ID) }).Object != nil
}

// Merged reports a worktree whose passed work is in the main checkout, but not yet in the log.
func (s *Snapshot) Merged(task *execlog.Task, tree *Worktree) bool {
	return s.History.Live(tree.Tip) && s.Verdict(task).Passes() && s.History.Stored(s.Verdict(task).Commit()) == tree.Tip
}

// MergeOf is the commit that merged a tip into HEAD's history, or else the tip.
func (h *History) MergeOf(tip string) string {
	for _, commit := range h.Unclaimed(h.Head) {
		if commit.ID != tip && h.Reviews(tip, commit.ID) {
			return commit.ID
		}
	}
	return tip
}

// Heights gives each task the length of the longest chain of unfinished tasks that starts with it.
func (s *Snapshot) Heights() map[*execlog.Task]int {
	if s.heights == nil {
		s.heights = Heights(s.Log.Tasks, s.Depends)
	}
	return s.heights
}

// Heights works that out for any tasks.
func Heights(tasks []*execlog.Task, depends func(*execlog.Task) []*execlog.Task) map[*execlog.Task]int {
	heights, dependents := map[*execlog.Task]int{}, map[*execlog.Task]int{}
	for _, task := range tasks {
		for _, dependency := range depends(task) {
			dependents[dependency]++
		}
	}
	for free := slices.DeleteFunc(slices.Clone(tasks), func(task *execlog.Task) bool { return dependents[task] > 0 }); len(free) > 0; free = free[1:] {
		if !free[0].IsDone() {
			heights[free[0]]++
		}
		for _, dependency := range depends(free[0]) {
			heights[dependency] = max(heights[dependency], heights[free[0]])
			if dependents[dependency]--; dependents[dependency] == 0 {
				free = append(free, dependency)
			}
		}
	}
	return heights
}
