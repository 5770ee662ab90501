package workflow

import (
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/world"
)

// OpenWorktrees gives each task a worktree of its own, or resumes the one that
// it has. Set-up may be slow, so it runs after the lock is given up.
func OpenWorktrees(w *world.World, planDir string, ids []string, shell Shell) (*diag.Report, error) {
	var s *state.Plan
	var setup state.WorktreeSetup
	var trees []*state.Worktree
	var shown []*jsondoc.Object
	var submodules []git.Gitlink
	report, err := withPlan(w, planDir, func(p *locked) (*diag.Report, error) {
		tasks, err := p.worktreeTasks(ids)
		if err != nil {
			return nil, err
		}
		if setup, err = p.WorktreeSetup(); err != nil {
			return nil, err
		}
		if submodules, err = p.Git.Gitlinks("HEAD"); err != nil {
			return nil, err
		}
		s = p.Plan
		report := &diag.Report{}
		if err := p.startBranches(tasks); err != nil {
			return nil, err
		}
		for _, task := range tasks {
			tree := p.Worktree(task.ID)
			status, err := p.openWorktree(task, tree, setup.Empty() && submodules == nil, &report.Warnings)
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
				err = lendSubmodules(s.Git, tree.Repo(w), &report.Warnings)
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

func (p *locked) worktreeTasks(ids []string) ([]*execlog.Task, error) {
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
func noteOf(s *state.Plan, tree *state.Worktree) *jsondoc.Object {
	if tree.Note == nil {
		tree.Note = jsondoc.New("plan", s.FromTop(s.Dir), "ready", true)
	}
	return tree.Note
}

func saveNote(s *state.Plan, tree *state.Worktree) error {
	return store.WritePrivate(s.W, s.NotePath(tree.ID), jsondoc.Pretty(noteOf(s, tree)))
}

// startBranches starts afresh the branch of each task that has no work on one: such a branch holds nothing that is not merged.
func (p *locked) startBranches(tasks []*execlog.Task) error {
	var updates []string
	for _, task := range tasks {
		if tree := p.Worktree(task.ID); !tree.Open && p.InWorktree(task) == nil {
			updates = append(updates, "update "+git.BranchRef(tree.Branch)+" "+p.History.Head)
		}
	}
	return p.Git.UpdateRefs("GIT_WORKTREE_FAILED", updates)
}

func (p *locked) openWorktree(
	task *execlog.Task, tree *state.Worktree, ready bool, warnings *diag.List,
) (string, error) {
	if tree.Open {
		return "resumed", nil
	}
	if err := p.salvageModules(tree, nil, warnings); err != nil {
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
	if err := p.excludeWorktrees(); err != nil {
		return "", err
	}
	tree.Open = true
	return status, p.Git.Change("GIT_WORKTREE_FAILED", args...)
}

func (p *locked) excludeWorktrees() error {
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
