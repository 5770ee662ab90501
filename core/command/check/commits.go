package check

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/world"
)

// recorded is the commits of one log, each under all its names.
type recorded struct {
	log     string
	labels  []string
	aliases [][]string
	running bool // so HEAD should hold them
}

// missingCommits asks each repository once for the commits of all its logs.
func (r *run) missingCommits() {
	for _, dir := range r.plans {
		for top, logs := range r.commits {
			if world.Within(top, dir) {
				delete(r.commits, top)
				r.askFor(&git.Repo{W: r.w, Top: top}, logs)
			}
		}
	}
}

func (r *run) askFor(repo *git.Repo, logs []recorded) {
	asked := []string{"HEAD"}
	for _, log := range logs {
		asked = append(asked, slices.Concat(log.aliases...)...)
	}
	present, err := repo.Commits(asked...)
	if r.gitFailed(err) {
		return
	}
	var expected []string
	for _, log := range logs {
		for _, id := range slices.Concat(log.aliases...) {
			if log.running && present[id] != "" && present["HEAD"] != "" {
				expected = append(expected, present[id])
			}
		}
	}
	outside, err := repo.Graph(expected, []string{present["HEAD"]})
	if r.gitFailed(err) {
		return
	}
	inClone := func(id string) bool { return present[id] != "" }
	inHead := func(id string) bool { return inClone(id) && outside.Get(present[id]) == nil }
	for _, log := range logs {
		var gone, lost []string
		for i, aliases := range log.aliases {
			if !slices.ContainsFunc(aliases, inClone) {
				gone = append(gone, log.labels[i])
			} else if log.running && !slices.ContainsFunc(aliases, inHead) {
				lost = append(lost, log.labels[i])
			}
		}
		if lost != nil {
			const why = "the history of HEAD does not hold the commit"
			r.report(diag.Warn("cannot-verify", "cannot verify %s: %s", diag.Some(lost), why).In(log.log).
				Remedy("check out the plan's branch, or see what `next` says"))
		}
		if gone != nil {
			const why = "this clone lacks the commit, as after a squash merge or in a shallow clone"
			r.report(diag.Warn("cannot-verify", "cannot verify %s: %s", diag.Some(gone), why).In(log.log).
				Remedy("fetch the whole history or, if the plan is still running, use `log relink`"))
		}
	}
}

// gitFailed skips the rules that need git, saying why, rather than let them pass in silence.
func (r *run) gitFailed(err error) bool {
	if world.Is(err, world.Aborted) {
		r.aborted = err
	} else if err != nil {
		r.noGit = err.Error()
	}
	return err != nil
}
