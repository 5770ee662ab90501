package progress

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/command/change"
	"pocketto/core/rules/gate"
)

// startStack checks out the first phase's branch. Its base is kept in git's
// configuration first, so that an interrupted start can adopt the branch.
func startStack(p *change.Locked) (*jsondoc.Object, error) {
	if refusal := gate.PlanID(p.Location); refusal != nil {
		return nil, refusal
	}
	first := p.StackBranch("phase-1")
	key := "branch." + first + ".pocketRootBase"
	current, base, err := stackBase(p, first, key)
	if err != nil {
		return nil, err
	}
	fork := ""
	tips, err := p.Git.Commits(git.BranchRef(first), git.BranchRef(base))
	if err != nil {
		return nil, err
	}
	if current != first && tips[git.BranchRef(first)] != "" {
		return nil, diag.Fail("PHASE_BRANCHES_BRANCH_EXISTS", "the branch %s exists already", first).
			Remedy("to go on there: %s; otherwise rename or delete it", gate.SwitchTo(p.Shell, first))
	}
	if tips[git.BranchRef(base)] != "" {
		if fork, err = p.Git.MergeBase(git.BranchRef(base), "HEAD"); err != nil {
			return nil, err
		}
	}
	if fork == "" {
		return nil, diag.Fail("PHASE_BRANCHES_ROOT_BASE_UNKNOWN", "the branch that the stack grows from is unknown, or has no commit").
			Remedy("make a first commit or, on %s itself, name its base: %s", first, p.Words("git", "config", key, "<branch>"))
	}
	p.Log.Stack(jsondoc.New("mode", "stacked", "root_base", jsondoc.New("branch", base, "sha", fork)), first)
	if current == first {
		return BranchResult(base, "", false, "adopted"), nil
	}
	if err := p.Git.Change("PHASE_BRANCHES_ROOT_BASE_UNKNOWN", "config", "--local", key, base); err != nil {
		return nil, err
	}
	if err := p.Git.Change("GIT_BRANCH_CREATE_FAILED", "switch", "--no-track", "-c", first); err != nil {
		// A failing post-checkout hook leaves the branch made, and then the record must stay.
		if now, _ := p.Git.Branch(); now != first {
			_ = p.Git.Change("GIT_ERROR", "config", "--local", "--unset", key)
		}
		return nil, err
	}
	return BranchResult(base, first, true, "created"), nil
}

func stackBase(p *change.Locked, first, key string) (current, base string, err error) {
	if p.Git != nil {
		if current, err = p.Git.Branch(); err != nil {
			return "", "", err
		}
	}
	if current == "" {
		return "", "", diag.Fail("PHASE_BRANCHES_DETACHED", "a stack grows from a branch, and none is checked out").Remedy("check one out, or use --phase-branches none")
	}
	dirt, err := p.Git.Status()
	if err != nil {
		return "", "", err
	}
	if refusal := gate.ForeignDirt(p.Ledger, dirt); refusal != nil {
		return "", "", refusal
	}
	if base = current; current == first {
		base, err = p.Git.Config(key)
	}
	return current, base, err
}

func BranchResult(from, created string, switched bool, status string) *jsondoc.Object {
	return jsondoc.New("from", jsondoc.OrNull(from), "created", jsondoc.OrNull(created), "switched", switched, "status", status)
}
