package gate

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// PlanID refuses a folder whose name cannot be part of a branch's.
func PlanID(s *snapshot.Location) *diag.Finding {
	if store.IsSlug(s.ID()) {
		return nil
	}
	return diag.Fail("PHASE_BRANCHES_PLAN_ID_INVALID",
		"a stacked plan's folder must be named with lower-case words joined by hyphens").
		In(s.Dir).
		Remedy("rename it, like 2026-03-02-dark-mode")
}

// IsRegistration reports whether a path from the repository's top is the adapter's registration.
func IsRegistration(s *snapshot.Ledger, file string) bool {
	return world.Join(s.Top, file) == world.Join(s.Root, store.Registration)
}

// ForeignDirt refuses uncommitted changes that a change of branch would carry along.
func ForeignDirt(s *snapshot.Ledger, dirt []git.Dirt) *diag.Finding {
	paths := dirtyPaths(dirt, func(d git.Dirt) bool {
		return !s.Own(d.Path) && !IsRegistration(s, d.Path) && !snapshot.IsNote(d.Path)
	})
	if paths == nil {
		return nil
	}
	return diag.Fail("DIRTY_OUTSIDE_PLAN", "files that are not the plan's are uncommitted: %s", diag.Some(paths)).
		With(diag.Details{Paths: paths}).Remedy("commit or ignore them, or set just these aside: %s", s.SetAside(paths))
}

func foreignStaged(s *snapshot.Snapshot, dirt []git.Dirt) *diag.Finding {
	paths := dirtyPaths(dirt, func(d git.Dirt) bool {
		return d.Staged && (!s.Own(d.Path) || store.IsScratch(path.Base(d.Path)) && !d.Deleted)
	})
	if paths == nil {
		return nil
	}
	return diag.Fail("STAGED_OUTSIDE_PLAN", "files that are not the plan's are staged: %s", diag.Some(paths)).
		With(diag.Details{Paths: paths}).
		Remedy("commit them, or unstage them: %s", s.OnPaths(paths, "restore", "--staged"))
}

func dirtyPaths(dirt []git.Dirt, matches func(git.Dirt) bool) (paths []string) {
	for _, d := range dirt {
		if matches(d) {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

func dirtFinding(code, problem, remedy string, dirt []git.Dirt, foreign func(git.Dirt) bool) *diag.Finding {
	paths := dirtyPaths(dirt, foreign)
	if paths == nil {
		return nil
	}
	return diag.Fail(code, "%s: %s", problem, diag.Some(paths)).With(diag.Details{Paths: paths}).Remedy("%s", remedy)
}

// Handoff judges every step of a handoff before the first is taken. Closing
// says that the caller is about to make the phase DONE and write its section.
func Handoff(s *snapshot.Snapshot, phase *execlog.Phase, h *snapshot.Handoff, closing bool) diag.List {
	var findings diag.List
	if !closing && phase.Status() != execlog.Done {
		findings.Add(diag.Fail("HANDOFF_PHASE_NOT_DONE", "phase %d is %s, and only a DONE phase is handed off",
			phase.Order(), phase.Status()).
			At(s.Log.Where(phase.Object, "status")).Remedy("%s", s.Command("close", s.Arg())))
	}
	if !closing || h.Closeout.Has(phase.Key()) {
		findings.Add(section(s, phase, h))
	}
	branch := OnPhaseBranch(s, phase)
	if branch != nil {
		branch.Code = "PHASE_BRANCH_MISMATCH"
	}
	findings.Add(branch)
	findings.Add(otherWorktrees(s, h)...)
	findings.Add(foreignStaged(s, h.Dirt), ForeignDirt(s.Ledger, h.Dirt))
	if branch == nil {
		findings.Add(LostCommits(s, history.PhaseRecords(phase)))
	}
	if !h.HasIdentity {
		findings.Add(Identity("HANDOFF_GIT_IDENTITY"))
	}
	// The next branch must start at the commit that ends this phase.
	changedRecord := func(d git.Dirt) bool { return s.Own(d.Path) && !d.Untracked }
	commits := closing || h.Copy == "" || slices.ContainsFunc(h.Dirt, changedRecord)
	if h.NextTip != "" && (h.NextTip != s.History.Head || commits && !h.RecordsIgnored) {
		findings.Add(BranchConflict(s, phase, h.NextBranch))
	}
	if h.InTheWay != "" {
		renamed := strings.Replace(h.InTheWay, h.NextBranch+"/", h.NextBranch+"-", 1)
		findings.Add(diag.Fail("HANDOFF_BRANCH_CONFLICT", "git cannot create %s beside the branch %s",
			h.NextBranch, h.InTheWay).
			Remedy("rename it: %s", s.Words("git", "branch", "-m", h.InTheWay, renamed)))
	}
	if h.Journal != nil && h.Journal.Closing(phase.Key()) == nil {
		findings.Add(diag.Of(h.Journal.Admit(journal.Draft{Type: journal.PhaseClosed}))...)
	}
	return findings
}

// BranchConflict refuses a next branch that does not start where the phase ends.
func BranchConflict(s *snapshot.Snapshot, phase *execlog.Phase, branch string) *diag.Finding {
	return diag.Fail("HANDOFF_BRANCH_CONFLICT", "the branch %s exists already, and would lack the end of phase %d",
		branch, phase.Order()).
		Remedy("rename it: %s", s.Words("git", "branch", "-m", branch, branch+"-old"))
}

// Identity refuses a commit that git could not sign with a name.
func Identity(code string) *diag.Finding {
	return diag.Fail(code, "git does not know who is committing").
		Remedy("set user.name and user.email with `git config`")
}

func section(s *snapshot.Snapshot, phase *execlog.Phase, h *snapshot.Handoff) *diag.Finding {
	text, refusal := h.Closeout.Section(phase.Key())
	if refusal != nil && refusal.Fix == "" {
		return refusal.Remedy("%s writes it and hands off", s.Command("close", s.Arg()))
	}
	// A copy that no event vouches for is simply replaced.
	vouched := h.Journal.Closing(phase.Key()).HashOf(journal.CloseoutSnapshot)
	if refusal == nil && vouched != "" && !closeout.SameSection(text, h.Copy) && store.Hash(text) != vouched {
		return diag.Fail("HANDOFF_SNAPSHOT_CONFLICT",
			"the closeout's section of phase %d has changed since it was handed off",
			phase.Order()).
			In(s.Path(closeout.SnapshotFile(phase.Key()))).
			Remedy("restore the section from this file or from git, and add corrections in a later one")
	}
	return refusal
}

func otherWorktrees(s *snapshot.Snapshot, h *snapshot.Handoff) diag.List {
	var findings diag.List
	var active []string
	for _, tree := range h.Worktrees {
		ofTask := strings.Contains(tree.Path, "/"+store.WorktreeDir+"/") || strings.HasPrefix(tree.Branch, "task/")
		if ofTask && !tree.Gone {
			active = append(active, tree.Path)
			continue
		}
		findings.Add(diag.Fail("HANDOFF_FOREIGN_WORKTREE", "the repository has another worktree, which is left alone").
			AsWarning().
			In(tree.Path).With(diag.Details{Path: tree.Path, Branch: tree.Branch}))
	}
	if active != nil {
		findings.Add(diag.Fail("HANDOFF_WORKTREES_ACTIVE", "tasks still have worktrees: %s", diag.Some(active)).
			With(diag.Details{Worktrees: active}).
			Remedy("%s, or `git worktree remove` for one that it keeps", s.Command("worktree", "clean", s.Arg())))
	}
	return findings
}
