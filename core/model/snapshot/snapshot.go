// Package snapshot is a plan as plain values: its log, packets, reviews, history and
// worktrees. Nothing here can read a file or start a program, so neither can a rule.
package snapshot

import (
	"pocketto/core/base/git"
	"pocketto/core/model/history"
)

// Snapshot is all that the gates judge a plan by. It is read whole, and cannot read more.
type Snapshot struct {
	*Ledger
	*Reviews
	Texts    Texts
	Profiles []string // the files that hold an Education profile, from the repository's top

	// These are nil outside a repository, and where git may not run.
	History *history.History
	Trees   map[string]*Worktree    // by task
	Stopped map[string]git.Underway // what git has half done in each task's worktree

	packets
}
