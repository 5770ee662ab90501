package progress

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/command/change"
	"pocketto/core/rules/gate"
)

// startStack checks out the first phase's branch, or adopts it when it is checked out already.
func startStack(p *change.Locked) (*change.Branch, error) {
	if refusal := gate.PlanID(p.Location); refusal != nil {
		return nil, refusal
	}
	first := p.StackBranch("phase-1")
	current, base, err := stackBase(p, first)
	if err != nil {
		return nil, err
	}
	tips, err := p.Git.Commits(git.BranchRef(first), git.BranchRef(base))
	if err != nil {
		return nil, err
	}
	if current != first && tips[git.BranchRef(first)] != "" {
		return nil, diag.Fail("PHASE_BRANCHES_BRANCH_EXISTS", "the branch %s exists already", first).
			Remedy("to go on there: %s; otherwise rename or delete it", gate.SwitchTo(p.Shell, first))
	}
	fork := ""
	if tips[git.BranchRef(base)] != "" {
		fork, err = p.Git.MergeBase(git.BranchRef(base), "HEAD")
		if err != nil {
			return nil, err
		}
	}
	if fork == "" {
		const message = "the branch that the stack grows from is unknown, or has no commit"
		nameBase := p.Words("git", "config", baseSetting(first), "<branch>")
		return nil, diag.Fail("PHASE_BRANCHES_ROOT_BASE_UNKNOWN", message).
			Remedy("make a first commit or, on %s itself, name its base: %s", first, nameBase)
	}
	p.Log.StartStack(first, base, fork)
	if current == first {
		return &change.Branch{From: base, Status: change.BranchAdopted}, nil
	}
	if err := createBranch(p.Git, first, base); err != nil {
		return nil, err
	}
	return &change.Branch{From: base, Created: first, Switched: true, Status: change.BranchCreated}, nil
}

// baseSetting is where git's configuration names the branch that a stack grows from.
func baseSetting(first string) string { return "branch." + first + ".pocketRootBase" }

func stackBase(p *change.Locked, first string) (current, base string, err error) {
	if p.Git != nil {
		current, err = p.Git.Branch()
		if err != nil {
			return "", "", err
		}
	}
	if current == "" {
		return "", "", diag.Fail("PHASE_BRANCHES_DETACHED", "a stack grows from a branch, and none is checked out").
			Remedy("check one out, or use --phase-branches none")
	}
	dirt, err := p.Git.Status()
	if err != nil {
		return "", "", err
	}
	if refusal := gate.ForeignDirt(p.Ledger, dirt); refusal != nil {
		return "", "", refusal
	}
	if current != first {
		return current, current, nil
	}
	base, err = p.Git.Config(baseSetting(first))
	return current, base, err
}

// createBranch keeps the base first, so that an interrupted start can adopt the branch.
func createBranch(repo *git.Repo, first, base string) error {
	setting := baseSetting(first)
	if err := repo.Change("PHASE_BRANCHES_ROOT_BASE_UNKNOWN", "config", "--local", setting, base); err != nil {
		return err
	}
	err := repo.Change("GIT_BRANCH_CREATE_FAILED", "switch", "--no-track", "-c", first)
	if err == nil {
		return nil
	}
	// A failing post-checkout hook leaves the branch made, and then the record must stay.
	if now, _ := repo.Branch(); now != first {
		_ = repo.Change("GIT_ERROR", "config", "--local", "--unset", setting)
	}
	return err
}
