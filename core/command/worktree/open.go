// Package worktree opens, merges and removes the worktrees of parallel tasks.
package worktree

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/command/usershell"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/rules/gate"
)

// Opened is the result of `worktree open`.
type Opened struct {
	diag.Outcome
	PlanDir   string           `json:"planDir"`
	Worktrees []OpenedWorktree `json:"worktrees"`
}

// OpenedWorktree is one task's worktree.
type OpenedWorktree struct {
	TaskID string     `json:"taskId"`
	Path   string     `json:"path"`
	Branch string     `json:"branch"`
	Status OpenStatus `json:"status"`

	shownPath string
	ran       string // the set-up command, if this call ran it
}

// OpenStatus is what a task had before.
type OpenStatus string

// A task has no worktree, only its branch, or both.
const (
	Created    OpenStatus = "created"
	Reattached OpenStatus = "reattached"
	Resumed    OpenStatus = "resumed"
)

// Print gives the text.
func (r *Opened) Print(text *diag.Text) {
	for _, tree := range r.Worktrees {
		text.Line("%s: %s %s on %s", tree.TaskID, tree.Status, tree.shownPath, tree.Branch)
	}
	for _, tree := range r.Worktrees {
		if tree.ran != "" {
			text.Line("%s: ran %s", tree.TaskID, tree.ran)
		}
	}
}

// opening is one run of `worktree open`.
type opening struct {
	*load.Plan
	setup         checkout.Setup
	hasSubmodules bool
	runner        usershell.Runner
	result        Opened
}

// Open gives each task a worktree of its own, or resumes the one that
// it has. Set-up may be slow, so it runs after the lock is given up.
func Open(w *world.World, planDir string, ids []string, runner usershell.Runner) (*Opened, error) {
	o, err := change.Plan(w, planDir, func(p *change.Locked) (*opening, error) { return openAll(p, ids) })
	if err != nil {
		return nil, err
	}
	o.runner = runner
	for i, opened := range o.result.Worktrees {
		tree := o.Worktree(opened.TaskID)
		if gate.SetUp(tree) {
			continue
		}
		if err := o.setUp(tree); err != nil {
			return nil, withWarnings(err, o.result.Warnings)
		}
		o.result.Worktrees[i].ran = o.setup.Command
	}
	return &o.result, nil
}

func openAll(p *change.Locked, ids []string) (*opening, error) {
	tasks, err := worktreeTasks(p, ids)
	if err != nil {
		return nil, err
	}
	setup, err := checkout.ReadSetup(p.Site)
	if err != nil {
		return nil, err
	}
	submodules, err := p.Git.Gitlinks("HEAD")
	if err != nil {
		return nil, err
	}
	if err := startBranches(p, tasks); err != nil {
		return nil, err
	}
	o := &opening{Plan: p.Plan, setup: setup, hasSubmodules: submodules != nil, result: Opened{PlanDir: p.Typed}}
	needsNoSetup := setup.Empty() && !o.hasSubmodules
	for _, task := range tasks {
		tree := p.Worktree(task.ID)
		status, err := openWorktree(p, task, needsNoSetup, &o.result.Warnings)
		if err != nil {
			return nil, err
		}
		o.result.Worktrees = append(o.result.Worktrees, OpenedWorktree{
			TaskID:    task.ID,
			Path:      tree.Path,
			Branch:    tree.Branch,
			Status:    status,
			shownPath: p.W.Show(tree.Path),
		})
	}
	return o, nil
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
			tasks = append(tasks, task)
			findings.Add(gate.WorktreeOpen(p.Snapshot, task)...)
		}
	}
	return tasks, findings.Err()
}

// startBranches starts afresh the branch of each task that has no work on one.
// Such a branch holds nothing that is not merged.
func startBranches(p *change.Locked, tasks []*execlog.Task) error {
	var updates []string
	for _, task := range tasks {
		if tree := p.Worktree(task.ID); !tree.Open && p.InWorktree(task) == nil {
			updates = append(updates, "update "+git.BranchRef(tree.Branch)+" "+p.History.Head)
		}
	}
	return p.Git.UpdateRefs("GIT_WORKTREE_FAILED", updates)
}

func openWorktree(p *change.Locked, task *execlog.Task, ready bool, warnings *diag.List) (OpenStatus, error) {
	tree := p.Worktree(task.ID)
	if tree.Open {
		return Resumed, nil
	}
	if err := salvageModules(p, tree, nil, warnings); err != nil {
		return "", err
	}
	status := Reattached
	if p.InWorktree(task) == nil {
		status = Created
		startNote(p.Plan, tree)
	}
	adopt(p.Plan, tree)
	tree.Note.Ready = ready
	if err := saveNote(p.Plan, tree); err != nil {
		return "", err
	}
	if err := excludeWorktrees(p); err != nil {
		return "", err
	}
	tree.Open = true
	// --force takes over the registration of a folder that was deleted.
	return status, p.Git.Change("GIT_WORKTREE_FAILED", "worktree", "add", "--quiet", "--force", tree.Path, tree.Branch)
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
