// Package worktree opens, merges and removes the worktrees of parallel tasks.
package worktree

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/command/verify"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Open gives each task a worktree of its own, or resumes the one that
// it has. Set-up may be slow, so it runs after the lock is given up.
func Open(w *world.World, planDir string, ids []string, shell verify.Shell) (*diag.Report, error) {
	var s *load.Plan
	var setup checkout.Setup
	var trees []*snapshot.Worktree
	var shown []*jsondoc.Object
	var submodules []git.Gitlink
	report, err := change.Plan(w, planDir, func(p *change.Locked) (*diag.Report, error) {
		tasks, err := worktreeTasks(p, ids)
		if err != nil {
			return nil, err
		}
		if setup, err = checkout.ReadSetup(p.Site); err != nil {
			return nil, err
		}
		if submodules, err = p.Git.Gitlinks("HEAD"); err != nil {
			return nil, err
		}
		s = p.Plan
		report := &diag.Report{}
		if err := startBranches(p, tasks); err != nil {
			return nil, err
		}
		for _, task := range tasks {
			tree := p.Worktree(task.ID)
			status, err := openWorktree(p, task, tree, setup.Empty() && submodules == nil, &report.Warnings)
			if err != nil {
				return nil, err
			}
			trees, shown = append(trees, tree), append(shown, jsondoc.New("taskId", task.ID, "path", tree.Path, "branch", tree.Branch, "status", status))
			report.Text.Line("%s: %s %s on %s", task.ID, status, w.Show(tree.Path), tree.Branch)
		}
		return report, nil
	})
	if err != nil {
		return nil, err
	}
	for _, tree := range trees {
		if !gate.SetUp(tree) {
			if submodules != nil {
				err = lendSubmodules(s.Git, checkout.RepoOf(tree, w), &report.Warnings)
			}
			if err == nil {
				err = setUp(s, tree, setup, shell, report)
			}
			if err != nil {
				return nil, withWarnings(err, report.Warnings)
			}
		}
	}
	report.Data = jsondoc.New("planDir", s.Typed, "worktrees", shown)
	return report, nil
}

func worktreeTasks(p *change.Locked, ids []string) ([]*execlog.Task, error) {
	if err := p.GatherWork(); err != nil {
		return nil, err
	}
	var tasks []*execlog.Task
	var findings diag.List
	for _, id := range ids {
		task, err := p.FindTask(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(tasks, task) {
			tasks, findings = append(tasks, task), append(findings, gate.WorktreeOpen(p.Snapshot, task)...)
		}
	}
	return tasks, findings.Err()
}

// noteOf starts a note for a worktree that pocketto-pi's skills made.
func noteOf(s *load.Plan, tree *snapshot.Worktree) *jsondoc.Object {
	if tree.Note == nil {
		tree.Note = jsondoc.New("plan", s.FromTop(s.Dir), "ready", true)
	}
	return tree.Note
}

func saveNote(s *load.Plan, tree *snapshot.Worktree) error {
	return store.WritePrivate(s.W, s.NotePath(tree.ID), jsondoc.Pretty(noteOf(s, tree)))
}

// startBranches starts afresh the branch of each task that has no work on one: such a branch holds nothing that is not merged.
func startBranches(p *change.Locked, tasks []*execlog.Task) error {
	var updates []string
	for _, task := range tasks {
		if tree := p.Worktree(task.ID); !tree.Open && p.InWorktree(task) == nil {
			updates = append(updates, "update "+git.BranchRef(tree.Branch)+" "+p.History.Head)
		}
	}
	return p.Git.UpdateRefs("GIT_WORKTREE_FAILED", updates)
}

func openWorktree(p *change.Locked,
	task *execlog.Task, tree *snapshot.Worktree, ready bool, warnings *diag.List,
) (string, error) {
	if tree.Open {
		return "resumed", nil
	}
	if err := salvageModules(p, tree, nil, warnings); err != nil {
		return "", err
	}
	// --force takes over the registration of a folder that was deleted.
	status, args := "reattached", []string{"worktree", "add", "--quiet", "--force", tree.Path, tree.Branch}
	if p.InWorktree(task) == nil {
		status, tree.Note = "created", jsondoc.New("plan", p.FromTop(p.Dir))
	}
	tree.Note.Set("ready", ready)
	if err := saveNote(p.Plan, tree); err != nil {
		return "", err
	}
	if err := excludeWorktrees(p); err != nil {
		return "", err
	}
	tree.Open = true
	return status, p.Git.Change("GIT_WORKTREE_FAILED", args...)
}

func excludeWorktrees(p *change.Locked) error {
	const pattern = store.WorktreeDir + "/"
	_, common := p.Git.Dirs()
	file := world.Join(common, "info", "exclude")
	rules, _, err := store.ReadBytes(p.W, file)
	if err != nil || slices.Contains(strings.Fields(rules), pattern) {
		return err
	}
	if rules != "" && !strings.HasSuffix(rules, "\n") {
		rules += "\n"
	}
	return store.WritePrivate(p.W, file, rules+pattern+"\n")
}
