package guard

// A task's worktree may hold the only copy of its work, and what Pocketto knows of it is in git's folder.

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/shell"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
)

// taskTree is an open worktree of a task, and the note that is kept of it.
type taskTree struct{ checkout, note string }

func (j *judge) taskTrees() (trees []taskTree) {
	project, _ := store.FindProject(j.w, j.start)
	if project.Top == "" {
		project.Top = j.top()
		if project.Top == "" {
			return nil
		}
	}
	repo := &git.Repo{W: j.w, Top: project.Top}
	registrations, _ := repo.Registrations()
	for _, registration := range registrations {
		note, err := j.w.Resolve(repo.Private("worktrees", path.Base(registration.Checkout)+".json"))
		if err == nil && path.Base(world.Parent(registration.Checkout)) == store.WorktreeDir {
			trees = append(trees, taskTree{registration.Checkout, note})
		}
	}
	return trees
}

// loseWorktrees asks before unfinished work goes with one of some folders, which are listed only if there is any tree.
func (j *judge) loseWorktrees(list func() []string) {
	trees := j.taskTrees()
	if trees == nil {
		return
	}
	for _, dir := range list() {
		if !j.stat(dir).IsDir() {
			continue
		}
		dir, _ = j.w.Resolve(dir)
		for _, tree := range trees {
			if (world.Within(dir, tree.checkout) || world.Within(dir, tree.note)) && j.isUnfinished(tree) {
				j.ask(decision.DeleteID.Ask("Let the agent delete " + j.w.Show(dir) +
					", which the unfinished work in " + j.w.Show(tree.checkout) + " needs?"))
			}
		}
	}
}

func (j *judge) isUnfinished(tree taskTree) bool {
	own := &git.Repo{W: j.w, Top: tree.checkout}
	if dirt, _ := own.FullStatus(); len(dirt) > 0 {
		return true
	}
	tips, _ := own.Commits("HEAD")
	main := &git.Repo{W: j.w, Top: world.Parent(world.Parent(tree.checkout))}
	base, _ := main.MergeBase("HEAD", tips["HEAD"])
	return base != tips["HEAD"]
}

// cleanWorktrees judges `git clean`, which removes a checkout only when it is forced twice.
func (c invocation) cleanWorktrees(args []string) {
	options, _ := cutValues(args, "e", "--exclude")
	forces := 0
	for _, option := range options {
		if option == "--force" {
			forces++
		} else if shell.IsFlag(option) && option[1] != '-' {
			forces += strings.Count(option, "f")
		}
	}
	takesFolders := hasOption(options, "d", "") || len(shell.Operands(options)) > 0
	if forces > 1 && takesFolders {
		c.loseWorktrees(func() []string { return c.cleaned(args) })
	}
}

// removeWorktree judges `git worktree remove`, which also takes the end of a worktree's path for it.
func (c invocation) removeWorktree(args []string) {
	operands := shell.Operands(args)
	if len(operands) < 2 || operands[0] != "remove" || !hasOption(args, "f", "--force") {
		return
	}
	c.loseWorktrees(func() (dirs []string) {
		c.each(operands[1:], func(dir string) { dirs = append(dirs, dir) })
		for _, tree := range c.taskTrees() {
			namesIt := func(end string) bool { return strings.HasSuffix(tree.checkout, "/"+end) }
			if slices.ContainsFunc(operands[1:], namesIt) {
				dirs = append(dirs, tree.checkout)
			}
		}
		return dirs
	})
}
