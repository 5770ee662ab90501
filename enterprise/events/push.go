package events

import (
	"cmp"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/enterprise/consent"
	"pocketto/enterprise/setback"
)

const (
	listTimeout = 30 * time.Second
	pushTimeout = 3 * time.Minute
)

// precedes reports that this clone has both commits, and that the second contains the first.
func (d *deliverer) precedes(ancestor, tip string) bool {
	if !git.IsID(ancestor) || !git.IsID(tip) {
		return false
	}
	outcome, err := d.Git.Attempt(0, "", "merge-base", "--is-ancestor", ancestor, tip)
	return err == nil && outcome.Succeeded()
}

// remoteTips maps refs to their commits on origin.
func (d *deliverer) remoteTips(refs ...string) (map[string]string, error) {
	outcome, err := d.Git.Attempt(listTimeout, "", append([]string{"ls-remote", "origin"}, refs...)...)
	if err == nil && !outcome.Succeeded() {
		err = d.Git.Failure("REMOTE_UNAVAILABLE", "ls-remote", outcome)
	}
	tips := map[string]string{}
	for line := range strings.Lines(outcome.Stdout) {
		commit, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		tips[ref] = commit
	}
	return tips, err
}

// push brings origin's branch of a phase up to the local one, and returns its
// tip. A base, if one is given, must be on origin already.
func (d *deliverer) push(phaseKey, base string) (string, error) {
	// Computed, so that an edited journal cannot aim a push at another branch.
	branch := d.StackBranch(phaseKey)
	ref, baseRef := git.BranchRef(branch), git.BranchRef(cmp.Or(base, branch))
	local, err := d.Git.Commits(ref)
	if err != nil {
		return "", err
	}
	remote, err := d.remoteTips(ref, baseRef)
	head, tip := local[ref], remote[ref]
	switch {
	case err != nil:
		return "", err
	case base != "" && remote[baseRef] == "":
		return "", blocked("the base branch %s is not on origin", base).Remedy("%s", d.Words("git", "push", "origin", base))
	case head == "" && tip == "":
		const message = "the branch %s is neither here nor on origin"
		return "", setback.Waiting(diag.Fail("PHASE_BRANCH_MISSING", message, branch).
			Remedy("drain in the clone that has it"))
	case head == "" || head == tip || d.precedes(head, tip):
		return tip, nil
	case tip != "" && !d.precedes(tip, head):
		return "", blocked("origin's %s has commits that this clone's lacks", branch).
			Remedy("fetch and merge them; nothing is force-pushed")
	}
	book, err := consent.Open(d.Git)
	if err != nil {
		return "", err
	}
	if !book.Allows(branch, head) {
		give := d.Command("enterprise", "consent-push", d.Root, d.Stored(d.Dir), phaseKey, "--sha", head)
		return "", setback.Waiting(diag.Fail("PUSH_CONSENT_REQUIRED", "pushing %s needs the user's consent", branch).
			With(diag.Details{Branch: branch, Commit: head}).Remedy("%s", give))
	}
	// The commit, not the branch, which may have moved since the check; and nothing that settings would add.
	outcome, err := d.Git.Attempt(pushTimeout, "", "push", "--no-follow-tags", "--recurse-submodules=no",
		"origin", head+":"+ref)
	if err == nil && !outcome.Succeeded() {
		err = d.Git.Failure("PUSH_FAILED", "push", outcome)
	}
	return head, err
}
