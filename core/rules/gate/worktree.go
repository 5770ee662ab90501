package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
)

// SetUp reports whether a worktree can be worked in. One that pocketto-pi's skills made has no note.
func SetUp(tree *snapshot.Worktree) bool {
	return tree.Open && (!tree.HasNote || tree.Note.Ready)
}

func worktreeReady(s *snapshot.Snapshot, work *snapshot.Work) *diag.Finding {
	if work.Worktree == nil || SetUp(work.Worktree) {
		return nil
	}
	return diag.Fail("WORKTREE_NOT_READY", "the worktree of %s is missing, or not set up", work.Task.ID).
		Remedy("%s", s.Command("worktree", "open", s.Arg(), work.Task.ID))
}

// WorktreeOpen judges opening or resuming a task's worktree.
func WorktreeOpen(s *snapshot.Snapshot, task *execlog.Task) diag.List {
	findings := Workable(s, task)
	if task.IsDone() || task.Status() == execlog.Blocked || s.Manual(task) {
		findings.Add(diag.Fail("TASK_NOT_DISPATCHABLE", "%s is DONE, BLOCKED or [manual], so it gets no worktree",
			task.ID).
			Remedy("%s", s.Command("next", s.Arg())))
	}
	findings.Add(NeedCommit(s), foundationOf(s, task))
	if findings != nil {
		return findings
	}
	h, tree := s.History, s.Worktree(task.ID)
	holdsOtherWork := !tree.HasNote && !tree.Present() && tree.Tip != "" && !h.Live(tree.Tip)
	switch {
	case tree.Occupied:
		findings.Add(diag.Fail("WORKTREE_PATH_OCCUPIED", "this is not a worktree on the branch %s", tree.Branch).
			In(tree.Path).
			Remedy("check that branch out there, or take the folder away: " +
				"`git worktree move`, `git worktree remove`, or for a plain folder `mv`"))
	case s.Foreign(tree):
		other := s.Show(world.Join(s.Top, tree.Note.Plan))
		findings.Add(diag.Fail("WORKTREE_BRANCH_TAKEN", "the branch %s is that of another plan", tree.Branch).
			In(tree.Path).
			Remedy("finish or abandon that plan, and then: %s", s.Command("worktree", "clean", other)))
	case tree.Elsewhere || holdsOtherWork:
		findings.Add(diag.Fail("WORKTREE_BRANCH_TAKEN",
			"the branch %s is checked out elsewhere, or holds work that is not this plan's",
			tree.Branch).
			Remedy("finish that work, or rename it: %s",
				s.Words("git", "branch", "-m", tree.Branch, tree.Branch+"-old")))
	}
	return findings
}

// Conflicted reports that the worktree's tip is one that failed to merge.
func Conflicted(tree *snapshot.Worktree) bool {
	return tree != nil && tree.Note.Conflict.Tip == tree.Tip
}

// WorktreeMerge judges merging a task's branch.
func WorktreeMerge(s *snapshot.Snapshot, work *snapshot.Work, merge snapshot.Merge) diag.List {
	task, tree := work.Task, work.Worktree
	findings := Workable(s, task)
	if refusal := MergeUnaudited(s, task); refusal != nil {
		return append(findings, refusal)
	}
	if tree == nil {
		findings.Add(diag.Fail("NO_WORKTREE", "%s has no worktree", task.ID).Remedy("%s", s.Command("next", s.Arg())))
		return findings
	}
	// The merge will be a commit of the task's own, unless it has been made already.
	proposed := done{claim: claim{Snapshot: s}, task: task, commit: tree.Tip, unmerged: true, mayShare: true}
	findings = withoutRepeats(append(findings, judge(doneRules, proposed)...))
	findings.Add(Uncommitted(merge.Uncommitted))
	if s.History.Live(tree.Tip) {
		findings.Add(duplicate(s, task, s.History.MergeOf(tree.Tip)))
		return findings
	}
	if len(merge.Ignored) > 0 {
		add := append([]string{"git", "-C", s.Show(tree.Path), "add", "-f", "--"}, merge.Ignored...)
		findings.Add(diag.Fail("DECLARED_FILE_IGNORED",
			"%s declares files that git ignores, so the merge would lack them: %s",
			task.ID, diag.Some(merge.Ignored)).In(tree.Path).With(diag.Details{Paths: merge.Ignored}).
			Remedy("narrow the rule in .gitignore or run %s, and commit", s.Words(add...)))
	}
	findings.Add(InTheWay(merge), mainIsBusy(s, task))
	return findings
}

// InTheWay refuses a merge that git would refuse, or that would destroy what git cannot bring back.
func InTheWay(merge snapshot.Merge) *diag.Finding {
	// git refuses a merge with anything staged, or over a local change to a file that it brings.
	blocked := dirtFinding("MERGE_BLOCKED", "the main checkout has changes in the merge's way",
		"commit or unstage them, or move them out of the project", merge.Main,
		func(d git.Dirt) bool { return d.Staged || merge.Touched[d.Path] })
	if blocked != nil || len(merge.Obstacles) == 0 {
		return blocked
	}
	return diag.Fail("MERGE_WOULD_OVERWRITE",
		"the merge would replace what the main checkout has, and git cannot bring back: %s",
		diag.Some(merge.Obstacles)).With(diag.Details{Paths: merge.Obstacles}).
		Remedy("if the task committed such a path by mistake, `git rm -r --cached` it in the worktree, and commit;\n" +
			"otherwise move yours out of the way")
}

// Removable says why a worktree must be kept, given what is uncommitted in it, or is nil.
func Removable(s *snapshot.Snapshot, tree *snapshot.Worktree, dirt []string) *diag.Finding {
	h, task := s.History, s.Log.Task(tree.ID)
	kept := func(why string) *diag.Finding {
		remove := s.Words("git", "worktree", "remove", "--force", tree.Path)
		return diag.Warn("worktree-kept", "the worktree of %s is kept: %s", tree.ID, why).In(tree.Path).
			Remedy("to discard it yourself: %s && %s", remove, s.Words("git", "branch", "-D", tree.Branch))
	}
	// After a rebase, the tip is merged under another name.
	relinked := task != nil && h.Current(task.Commit()) != "" && h.Reviews(tree.Tip, h.Stored(task.Commit()))
	switch {
	case task != nil && !task.IsDone() && s.Log.Status() != execlog.Abandoned:
		return kept("the task is not DONE").Remedy("%s", s.Command("next", s.Arg()))
	case tree.Occupied || tree.Elsewhere:
		return kept("its folder or branch is in other use")
	case len(dirt) > 0:
		return kept("it has uncommitted changes: " + diag.Some(dirt))
	case tree.Tip != "" && !h.Live(tree.Tip) && !relinked:
		return kept("its branch has commits that are not merged")
	}
	return nil
}
