package events

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/enterprise/github"
	"pocketto/enterprise/setback"
)

// holds reports that a pull request has all of a phase's commits, or their rewritten selves.
func (d *deliverer) holds(pull *github.Pull, p plan, phase *execlog.Phase) (bool, error) {
	ref := git.BranchRef(pull.Head)
	local, err := d.Git.Commits(ref, pull.HeadSHA)
	if err != nil {
		return false, err
	}
	// With nothing left to push, a squash that the log has not followed must not hold the event up.
	if d.precedes(local[ref], pull.HeadSHA) {
		return true, nil
	}
	contains := func(commit string) (bool, error) { return d.applied(commit, pull.HeadSHA), nil }
	if local[pull.HeadSHA] == "" {
		// Someone else has pushed since this clone last fetched.
		contains = func(commit string) (bool, error) { return d.hub.Contains(pull, commit) }
	}
	for _, record := range history.PhaseRecords(phase) {
		found := !git.IsID(record.Stored)
		for _, commit := range aliases(p.Log, record.Stored) {
			if !found && err == nil && git.IsID(commit) {
				found, err = contains(commit)
			}
		}
		if !found {
			return false, err
		}
	}
	return true, nil
}

// aliases is a recorded commit, and what each relink made of it.
func aliases(log *execlog.Log, stored string) []string {
	commits := []string{stored}
	for _, link := range log.Relinks() {
		if git.SameID(link.Text("from"), stored) {
			commits = append(commits, link.Text("to"))
		}
	}
	return commits
}

// applied reports that tip has every change that leads up to a commit, rebased or not.
func (d *deliverer) applied(commit, tip string) bool {
	outcome, err := d.Git.Attempt(0, "", "rev-list", "--count", "--cherry-pick", "--right-only",
		"--no-merges", tip+"..."+commit, "--")
	return err == nil && outcome.Succeeded() && strings.TrimSpace(outcome.Stdout) == "0"
}

func (d *deliverer) pushFirst(pull *github.Pull, phase *execlog.Phase) error {
	return setback.Waiting(diag.Fail("PUSH_REQUIRED", "%s lacks commits of %s", pull.URL, phase.Key()).
		Remedy("push first: %s; if origin's branch has moved, pull before that",
			d.Words("git", "push", "origin", pull.Head)))
}
