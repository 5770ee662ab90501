// Removing a worktree deletes all that its commits do not hold. So first, what
// set-up made and what a build makes again is told from the rest. The rest is set
// aside, and commits made in a submodule go to the main checkout's copy.

package worktree

import (
	"path"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// salvage saves it all, and adds a warning for each place where something went.
func salvage(p *change.Locked, tree *snapshot.Worktree, result *Cleaned) error {
	warnings := &result.Warnings
	found, err := checkout.FindSalvage(p.Plan, tree, gate.Disposable)
	if err != nil {
		return err
	}
	for _, name := range found.Dropped {
		result.Deleted = append(result.Deleted, path.Join(store.WorktreeDir, tree.ID, name))
	}
	for _, stray := range found.Commits {
		if err := stray.Into.Take(stray.From, stray.Tips...); err != nil {
			return err
		}
		warnings.Add(diag.Warn("commits-kept", "%s left commits in this submodule that no merge took in: %s",
			tree.ID, diag.Some(stray.Tips)).In(stray.Into.Top).
			Remedy("to see one: %s", p.Words("git", "-C", p.W.Show(stray.Into.Top), "show", git.KeptRef(stray.Tips[0]))))
	}
	why := "the worktree of " + tree.ID + " held files that git cannot bring back"
	warning, err := setAside(p.Plan, tree.ID, why, tree.Path, found.Files)
	warnings.Add(warning)
	if err != nil {
		return err
	}
	return salvageModules(p, tree, found.Settled, warnings)
}

// salvageModules saves the repositories that `git submodule` keeps in a worktree's
// registration. They outlive the worktree's folder, and go with the registration.
func salvageModules(p *change.Locked, tree *snapshot.Worktree, settled []string, warnings *diag.List) error {
	top, err := p.W.Resolve(p.Top)
	if err != nil {
		return err
	}
	registrations, err := p.Git.Registrations()
	for _, registration := range registrations {
		if registration.Checkout != world.Join(top, store.WorktreeDir, tree.ID) {
			continue
		}
		modules, err := p.Git.Modules(registration)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(modules, func(dir string) bool { return !slices.Contains(settled, dir) }) {
			continue
		}
		why := "the worktree of " + tree.ID + " had submodules, whose repositories may hold commits of their own"
		warning, err := setAside(p.Plan, tree.ID, why, registration.Dir, []string{"modules"})
		warnings.Add(warning)
		if err != nil {
			return err
		}
	}
	return err
}
