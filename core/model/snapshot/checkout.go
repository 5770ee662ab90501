package snapshot

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/closeout"
	"pocketto/core/format/journal"
)

// Handoff is what a handoff is judged by, beyond the snapshot's history.
type Handoff struct {
	Closeout    *closeout.Closeout
	Copy        string // the snapshot file's bytes; empty when there is none
	Journal     *journal.Journal
	NoJournal   *diag.Finding
	Dirt        []git.Dirt
	Worktrees   []git.Worktree // the other checkouts
	HasIdentity bool
	NextBranch  string // empty after the last phase
	NextTip     string // where that branch is, if it exists
	InTheWay    string // a branch that keeps git from creating it
	// NextAhead is set when HEAD is this phase's handoff commit, and that branch has grown from it.
	NextAhead bool
	// RecordsIgnored is set when that branch exists and git ignores the log, so that nothing will be committed.
	RecordsIgnored bool
}

// Extent describes a file, or a folder with all that is in it.
type Extent struct {
	Files, Bytes int
	Fingerprint  string // changes when a file is added, removed or written
}

// Merge is what stands between a task's branch and the main checkout.
type Merge struct {
	Uncommitted []string   // code in the worktree
	Ignored     []string   // declared files that are in the worktree, and in no commit
	Main        []git.Dirt // what is uncommitted in the main checkout
	Touched     map[string]bool
	Obstacles   []string // what the merge would destroy, and git does not track
}
