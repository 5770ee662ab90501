package worktree

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
	"pocketto/core/model/snapshot"
)

// lendSubmodules gives a worktree each submodule that the main checkout has checked out, and theirs in turn.
func lendSubmodules(main, tree *git.Repo, warnings *diag.List) error {
	links, err := tree.Gitlinks("HEAD")
	for _, link := range links {
		if err := lendSubmodule(main, tree, link, warnings); err != nil {
			return err
		}
	}
	return err
}

func lendSubmodule(main, tree *git.Repo, link git.Gitlink, warnings *diag.List) error {
	source, err := main.Inner(link.Path)
	if source == nil {
		return err
	}
	if held, err := source.Holds(link.Commit); !held {
		warnings.Add(diag.Warn("submodule-behind", "this submodule lacks %s, so the worktree starts without it",
			git.Short(link.Commit)).In(source.Top).Remedy("run `git submodule update --init` in the worktree"))
		return err
	}
	copied, err := tree.Inner(link.Path)
	if copied == nil && err == nil {
		copied, err = source.CloneTo(world.Join(tree.Top, link.Path))
	}
	if err != nil {
		return err
	}
	// A set-up that is repeated must not move a submodule that has been worked in.
	inUse, err := copied.HasCheckedOut()
	if !inUse && err == nil {
		err = copied.Detach(link.Commit)
	}
	if err != nil {
		return err
	}
	return lendSubmodules(source, copied, warnings)
}

// shareCommits fetches the commits of these links from one checkout's submodules into another's.
// Git can merge two changes of a submodule only where it has both.
func shareCommits(from, into *git.Repo, links []git.Gitlink) error {
	for _, link := range links {
		source, target, err := bothCopies(from, into, link)
		if source != nil && target != nil {
			err = target.Take(source, link.Commit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// bothCopies finds a submodule in two checkouts. The source is nil unless it has the link's commit.
func bothCopies(from, into *git.Repo, link git.Gitlink) (source, target *git.Repo, err error) {
	if source, err = from.Inner(link.Path); err != nil {
		return nil, nil, err
	}
	held, err := source.Holds(link.Commit)
	if err != nil {
		return nil, nil, err
	}
	if !held {
		source = nil
	}
	target, err = into.Inner(link.Path)
	return source, target, err
}

// followMerge checks out the submodule commits that a merge brought. Left behind, a submodule
// would be tested as it was, and the next `git add -A` would undo the task's work.
func followMerge(p *change.Locked, tree *snapshot.Worktree, commit string, warnings *diag.List) {
	for _, link := range p.History.Gitlinks(commit) {
		if err := follow(checkout.RepoOf(tree, p.W), p.Git, link); err != nil {
			dir := world.Join(p.Top, link.Path)
			retry := p.Words("git", "-C", p.W.Show(dir), "checkout", "--no-overwrite-ignore", link.Commit)
			warnings.Add(diag.Warn("submodule-behind", "this submodule is not at the merged commit: %v", err).In(dir).
				Remedy("remove the cause, and then: %s", retry))
		}
	}
}

func follow(tree, main *git.Repo, link git.Gitlink) error {
	source, target, err := bothCopies(tree, main, link)
	if err != nil || source == nil && target == nil {
		return err
	}
	if target == nil {
		if target, err = source.StartTwin(world.Join(main.Top, link.Path)); err != nil {
			return err
		}
	}
	if source != nil {
		if err := target.Take(source, link.Commit); err != nil {
			return err
		}
	}
	if err := target.Detach(link.Commit); err != nil {
		return err
	}
	links, err := target.Gitlinks(link.Commit)
	for _, inner := range links {
		if err := follow(source, target, inner); err != nil {
			return err
		}
	}
	return err
}
