package next

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/decision"
)

// Facts is all that an outlook is decided from. A caller sets the first three, and the rest as they are needed.
type Facts struct {
	Ledger *snapshot.Ledger
	HasGit bool
	Serial bool // one task at a time, with no worktrees

	// The plan's files.
	LostRecord Fact[*Loss] // the log or the journal; nil when neither is lost
	Education  Fact[Profile]
	Unusable   Fact[error] // why no command may work on this log
	Events     Fact[WaitingEvents]
	Closeout   Fact[*closeout.Closeout] // nil when it cannot be read
	PlanText   Fact[Text]

	// What `structure`, in each of its forms, and `log init` would refuse.
	StrictStructure Fact[diag.List]
	Structure       Fact[diag.List]
	Amendment       Fact[diag.List]
	Outlines        Fact[diag.List]

	// The repository.
	AwaitingHandoff  Fact[*execlog.Phase] // nil when none does
	Snapshot         Fact[*snapshot.Snapshot]
	InterruptedMerge Fact[*snapshot.Worktree] // nil when there is none
	Successors       Fact[[]history.Successor]
	Leftovers        Fact[snapshot.Leftovers]

	// The tasks.
	LostVerdict Fact[*Loss]
	Unmerged    ByTask[struct{}] // known once the snapshot's Stopped takes them in, where the gates look
	Dirt        ByTask[[]string]
	Merge       ByTask[snapshot.Merge]
	Setup       Fact[diag.List] // what is wrong with the project's declaration

	// The end of a phase.
	Completion Fact[PhaseEvent]
	Closing    Fact[Closure]
	Resting    Fact[bool] // this clone ran the closed plan, and git has nothing half done
	Records    Fact[UncommittedRecords]
}

// Loss is a record that existed and is gone, or wound back.
type Loss struct {
	Refusal *diag.Finding // says where it is, and how it comes back
	Restore []string      // our own command for that; nil when it is one of git's
}

// Profile is whether the learner implements.
type Profile struct {
	On       bool
	Warnings diag.List // why the profile cannot be read
}

// WaitingEvents is a journal that has an adapter. It is empty without one.
type WaitingEvents struct {
	Journal  *journal.Journal
	SpecDir  string // as a command names it
	Delivery snapshot.Delivery
	Warnings diag.List // of a journal that cannot be read, or an event that has failed for good
}

// Text is the plan as its author wrote it.
type Text struct {
	Source   *store.Source // nil when there is none
	Edited   bool          // since it was approved in this clone; read only before the plan starts
	Outdated *diag.Finding // set when the layout is behind it

	Change decision.Decision // set when the plan has started, and it or its spec has been edited
}

// PhaseEvent is what a phase's event would be made from. Its Journal is nil when no event is raised.
type PhaseEvent struct {
	snapshot.Completion
	Refusal diag.List // of a journal that cannot be read
}

// Closure is what `close` would be judged by, unless reading that was refused.
type Closure struct {
	snapshot.Closing
	Refusal diag.List
}

// UncommittedRecords is the plan's records that differ from HEAD.
type UncommittedRecords struct {
	Paths   []string
	GivenUp bool // git has turned them down, just as they are
}
