package git

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

// Oldest is the first git that has all that we use. The newest part is the
// "prunable" line of `worktree list --porcelain`.
const Oldest = "2.31"

// badUsage is git's exit status for an option that it does not know.
const badUsage = 129

// TooOld refuses a git that says this to --version, or is nil.
func TooOld(version string) *diag.Finding {
	if !world.Older(version, Oldest) {
		return nil
	}
	return diag.Fail("GIT_TOO_OLD", "Pocketto needs git %s or later, and this is %s", Oldest, version).
		Remedy("update git, and repeat the command")
}

// Outdated costs a process, so it is asked only when a plan starts, or git rejects an option.
func (r *Repo) Outdated() *diag.Finding { return TooOld(r.W.VersionOf("git")) }
