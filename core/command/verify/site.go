package verify

// Tests must see the task's commit and nothing else. Two things get in the way.
//
// A plan may name the project by its absolute path, which from a worktree is another checkout.
// Such paths are moved into the tree that is being tested.
//
// The main checkout holds the worktrees, and runners such as vitest collect the tests in them.
// Those cannot be moved aside, since someone may be working there. So while there are any, the
// commit is tested in a scratch checkout that borrows the main one's ignored files through links.
// It holds nothing of value, so a kill costs nothing, and the next run removes it.

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/shell"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// scratchPrefix starts the name of a scratch checkout, which goes on with a process id and a task.
const scratchPrefix = "verify-"

// testSite is the checkout in which a task's tests run.
type testSite struct {
	*load.Plan
	tree      *snapshot.Worktree // nil for the main checkout
	isScratch bool
	withheld  []string // ignored source of the worktree, which the tests must do without
	hidden    []string // see hiddenEdits
}

// openTestSite returns a site that must be closed, also with an error.
func openTestSite(s *load.Plan, work *snapshot.Work) (*testSite, error) {
	site := &testSite{Plan: s, tree: work.Worktree}
	holdsWorktrees, err := site.sweep()
	if err == nil {
		site.withheld, err = ignoredSource(s, work)
	}
	if err == nil {
		site.hidden, err = site.hiddenEdits()
	}
	needsScratch := work.Worktree == nil && holdsWorktrees || len(site.withheld)+len(site.hidden) > 0
	if err != nil || !needsScratch {
		return site, err
	}
	lender := s.Git
	if work.Worktree != nil {
		lender = checkout.RepoOf(work.Worktree, s.W)
	}
	name := scratchPrefix + strconv.Itoa(s.W.PID) + "-" + work.Task.ID
	site.tree, site.isScratch = &snapshot.Worktree{Path: world.Join(s.Top, store.WorktreeDir, name)}, true
	site.close()
	if err := s.Git.AddScratchCheckout(site.tree.Path, work.Head); err != nil {
		return site, err
	}
	return site, site.borrow(lender, work.Worktree)
}

// sweep removes the scratch checkouts of processes that have ended, and reports whether any checkout is left.
func (t *testSite) sweep() (holdsWorktrees bool, err error) {
	folder := world.Join(t.Top, store.WorktreeDir)
	entries, err := t.W.List(folder)
	for _, entry := range entries {
		owner, isScratch := strings.CutPrefix(entry.Name, scratchPrefix)
		owner, _, _ = strings.Cut(owner, "-")
		if pid, _ := strconv.Atoi(owner); isScratch && pid > 0 && !t.W.Alive(pid) {
			t.Git.RemoveScratchCheckout(world.Join(folder, entry.Name))
		} else if entry.Kind == "dir" {
			holdsWorktrees = true
		}
	}
	return holdsWorktrees, err
}

func (t *testSite) close() {
	if info, _ := t.W.Stat(t.top()); t.isScratch && info.Exists() {
		t.Git.RemoveScratchCheckout(t.tree.Path)
	}
}

// borrow links what another checkout has and a commit lacks: dependencies, settings and submodules.
func (t *testSite) borrow(lender *git.Repo, worktree *snapshot.Worktree) error {
	paths, err := lender.OutsideCommits()
	if err != nil {
		return err
	}
	if worktree != nil {
		paths = append(paths, t.provided(worktree, paths)...)
	}
	paths = slices.DeleteFunc(paths, func(name string) bool { return slices.Contains(t.withheld, name) })
	var script strings.Builder
	for _, name := range paths {
		parent, _ := t.W.Stat(world.Join(t.top(), path.Dir(name)))
		if name == store.WorktreeDir || strings.HasPrefix(name, store.WorktreeDir+"/") {
			continue
		}
		if !parent.IsDir() {
			script.WriteString("mkdir -p " + shell.Quote("./"+path.Dir(name)) + "\n")
		}
		script.WriteString("ln -s " + shell.Quote(world.Join(lender.Top, name)) + " " + shell.Quote("./"+name) + "\n")
	}
	return t.link(script.String())
}

// link runs a script that makes links in the tree.
func (t *testSite) link(script string) error {
	agents, err := checkout.FindAgentShell(t.W)
	if err != nil || script == "" {
		return err
	}
	outcome, err := t.W.Run(world.Program{
		Argv: []string{agents.Program, "-es"}, Dir: t.top(), Input: script,
		Timeout: git.HookTimeout, Limit: 4096, Tail: true,
	})
	if err == nil && !outcome.Succeeded() {
		return diag.Fail("WORKTREE_SETUP_FAILED", "linking the ignored files into a checkout for the tests %s: %s",
			outcome.Describe(), strings.TrimSpace(outcome.Stderr)).Remedy("remove the cause and repeat the command")
	}
	return err
}

func (t *testSite) top() string {
	if t.tree == nil {
		return t.Top
	}
	return t.tree.Path
}

func (t *testSite) repo() *git.Repo { return &git.Repo{W: t.W, Top: t.top()} }

func (t *testSite) dir() string { return t.WorkDir(t.tree) }

func (t *testSite) confinement() string {
	if t.tree == nil {
		return ""
	}
	return shell.StayIn(t.tree.Path, t.Top, store.WorktreeDir)
}

// moved is the path in this tree for one in the main checkout, or empty. What git ignores and
// only the main checkout has, such as a virtual environment, is used where it is.
func (t *testSite) moved(written string) string {
	if t.tree == nil {
		return ""
	}
	if rest, inHome := strings.CutPrefix(written, "~/"); inHome {
		written = world.Join(t.W.Env("HOME"), rest)
	}
	name, inProject := t.fromTop(t.W.Abs(written))
	if !inProject || strings.HasPrefix(name+"/", store.WorktreeDir+"/") {
		return ""
	}
	target := world.Join(t.tree.Path, name)
	if info, _ := t.W.Stat(target); !info.Exists() {
		if ignored, err := t.Git.Ignored([]string{name}); err != nil || len(ignored) > 0 {
			return ""
		}
	}
	if strings.HasSuffix(written, "/") {
		return target + "/"
	}
	return target
}

// fromTop finds the main checkout among a path's folders, by whatever links they are named.
func (t *testSite) fromTop(file string) (name string, found bool) {
	top, _ := t.W.Resolve(t.Top)
	for dir := file; ; dir = world.Parent(dir) {
		if resolved, err := t.W.Resolve(dir); err == nil && resolved == top {
			return path.Clean("./" + strings.TrimPrefix(file, dir)), true
		}
		if dir == world.Parent(dir) {
			return "", false
		}
	}
}
