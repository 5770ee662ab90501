package snapshot

// A commit does not say which task it is for. In a worktree the branch tells; in
// the main checkout we must infer it, for people commit by hand and agents are
// interrupted. Each task that could start makes a claim to the commits that the
// log does not account for, and the strongest claim wins. A wrong guess costs a
// test run and an audit under the wrong packet; it never makes anything pass.

import (
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/history"
)

// ground is why a task may own the commits, weakest first.
type ground int

const (
	noClaim        ground = iota
	manualAndReady        // a person's task is the least likely to have made them
	ready
	declaresFiles
	alreadyExamined // its tests or its audit have taken them as its work
)

type claim struct {
	ground ground
	first  int // with declaresFiles: the position of the oldest commit that has one of them
}

func (a claim) beats(b claim) bool {
	if a.ground != b.ground {
		return a.ground > b.ground
	}
	return a.first < b.first
}

// Claimant is the task that the main checkout's unrecorded commits belong to, or nil.
func (s *Snapshot) Claimant(phase *execlog.Phase) *execlog.Task {
	candidates := s.Startable(phase)
	stray := slices.DeleteFunc(s.History.Stray(), func(commit *git.Commit) bool {
		return s.spokenFor(commit, phase, candidates)
	})
	if len(s.History.SharedFiles(git.NewestFirst(slices.Clone(stray))...)) == 0 {
		return nil
	}
	var claimant *execlog.Task
	var strongest claim
	for _, task := range candidates {
		if made := s.claimOf(task, stray); made.beats(strongest) {
			claimant, strongest = task, made
		}
	}
	return claimant
}

// spokenFor reports a commit that came with a merged worktree, or that a blocked task left behind.
func (s *Snapshot) spokenFor(commit *git.Commit, phase *execlog.Phase, candidates []*execlog.Task) bool {
	forCandidate := slices.ContainsFunc(candidates, func(task *execlog.Task) bool { return s.touches(task, commit) })
	return slices.ContainsFunc(phase.Tasks, func(task *execlog.Task) bool {
		if tree := s.InWorktree(task); tree != nil && s.Merged(task, tree) {
			return s.History.Contains(tree.Tip, commit.ID)
		}
		if task.Status() != execlog.Blocked {
			return false
		}
		return s.examined(task, commit) || !forCandidate && s.touches(task, commit)
	})
}

// claimOf weighs a task against some commits, oldest first.
func (s *Snapshot) claimOf(task *execlog.Task, stray []*git.Commit) claim {
	made := claim{ground: ready}
	touched := slices.IndexFunc(stray, func(commit *git.Commit) bool { return s.touches(task, commit) })
	switch {
	case slices.ContainsFunc(stray, func(commit *git.Commit) bool { return s.examined(task, commit) }):
		made = claim{ground: alreadyExamined}
	case touched >= 0:
		made = claim{ground: declaresFiles, first: touched}
	case s.Manual(task):
		made = claim{ground: manualAndReady}
	}
	// A task with a worktree works there, unless the commits are plainly its own and the worktree has none.
	if tree := s.InWorktree(task); tree != nil {
		unused := s.History.Live(tree.Tip) && !s.Merged(task, tree)
		if made.ground < declaresFiles || !unused {
			return claim{ground: noClaim}
		}
	}
	return made
}

// touches reports whether a commit changes a file that a task declares.
func (s *Snapshot) touches(task *execlog.Task, commit *git.Commit) bool {
	return history.CountCovered(s.Declared(task), s.History.SharedFiles(commit)) > 0
}

// examined reports whether a task's tests or audit have taken a commit as its work.
func (s *Snapshot) examined(task *execlog.Task, commit *git.Commit) bool {
	verdict := s.Verdict(task)
	if !verdict.Stub() && s.History.Saw(verdict.Commit(), commit.ID) {
		return true
	}
	tested := func(run review.Run) bool { return !run.Bool("no_changes") && s.History.Saw(run.Commit(), commit.ID) }
	return s.Evidence(task).Last(tested).Object != nil
}

// allOthers reports commits with changes to the code, each plainly another unfinished task's.
func (s *Snapshot) allOthers(task *execlog.Task, commits []*git.Commit) bool {
	code := slices.DeleteFunc(slices.Clone(commits), func(commit *git.Commit) bool { return !s.History.HasFiles(commit) })
	mayBeOwn := func(commit *git.Commit) bool {
		claims := func(t *execlog.Task) bool { return s.touches(t, commit) || s.examined(t, commit) }
		return claims(task) || !slices.ContainsFunc(task.Phase.Unfinished(), claims)
	}
	return len(code) > 0 && !slices.ContainsFunc(code, mayBeOwn) && s.Claimant(task.Phase) != task
}

// Merged reports a worktree whose passed work, and no more, is in the main checkout, but not yet in the log.
func (s *Snapshot) Merged(task *execlog.Task, tree *Worktree) bool {
	verdict := s.Verdict(task)
	tipPassed := verdict.Passes() && s.History.Stored(verdict.Commit()) == tree.Tip
	return s.History.Live(tree.Tip) && tipPassed && len(s.MergedUnaudited(task)) == 0
}
