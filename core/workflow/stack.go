package workflow

import (
	"path"
	"strings"

	"pocketto/core/closeout"
	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/git"
	"pocketto/core/journal"
	"pocketto/core/jsondoc"
	"pocketto/core/world"
)

// startStack checks out the first phase's branch. Its base is kept in git's
// configuration first, so that an interrupted start can adopt the branch.
func (p *locked) startStack() (*jsondoc.Object, error) {
	if refusal := gate.PlanID(p.Site); refusal != nil {
		return nil, refusal
	}
	first := p.StackBranch("phase-1")
	key := "branch." + first + ".pocketRootBase"
	current, base, err := p.stackBase(first, key)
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
			Remedy("to go on there: %s; otherwise rename or delete it", p.Words("git", "switch", first))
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
		return branchResult(base, "", false, "adopted"), nil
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
	return branchResult(base, first, true, "created"), nil
}

func (p *locked) stackBase(first, key string) (current, base string, err error) {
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
	if refusal := gate.ForeignDirt(p.Snapshot, dirt); refusal != nil {
		return "", "", refusal
	}
	if base = current; current == first {
		base, err = p.Git.Config(key)
	}
	return current, base, err
}

func branchResult(from, created string, switched bool, status string) *jsondoc.Object {
	return jsondoc.New("from", jsondoc.OrNull(from), "created", jsondoc.OrNull(created), "switched", switched, "status", status)
}

// ignoredRecords warns of records that git would leave behind, or is nil.
// It is advice, so a git that fails ignores nothing.
func (p *locked) ignoredRecords(phaseKey string) *diag.Finding {
	if p.Git == nil {
		return nil
	}
	probes := []string{p.Path(execlog.File), p.Path(closeout.File), p.Path(closeout.SnapshotFile(phaseKey))}
	if p.Spec.Dir != "" {
		probes = append(probes, world.Join(p.Spec.Dir, journal.File), world.Join(p.Spec.Dir, journal.MetaFile))
	}
	for i := range probes {
		probes[i] = p.FromTop(probes[i])
	}
	ignored, _ := p.Git.Ignored(probes)
	if len(ignored) == 0 {
		return nil
	}
	var paths, names, fix []string
	for _, file := range ignored {
		abs := world.Join(p.Top, file)
		paths, names, fix = append(paths, abs), append(names, path.Base(abs)), append(fix, p.Words("git", "add", "-f", "--", p.W.Show(abs)))
	}
	const consequence = "they will be missing from commits and pull requests"
	return diag.Fail("POCKET_ARTIFACTS_IGNORED", "git ignores %s, so %s", strings.Join(names, ", "), consequence).AsWarning().In(p.Dir).
		With("paths", paths, "consequence", consequence).
		Remedy("%s\nor stop ignoring the plan's and the spec's folders in .gitignore", strings.Join(fix, "\n"))
}
