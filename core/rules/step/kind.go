package step

// Kind is what a step does. A switch over it has no default, so the linter
// names every place that must handle a new one.
type Kind string

// The kinds of step, in the order in which a plan meets them.
const (
	Approve    Kind = "approve"    // the user approves the plan's text
	Structure  Kind = "structure"  // generate the task files, or apply an edited plan
	Start      Kind = "start"      // begin the log, or fill in a phase's tasks
	Open       Kind = "open"       // open worktrees for tasks that run side by side
	Implement  Kind = "implement"  // an implementer works on a task
	Learn      Kind = "learn"      // the learner does what an implementer would
	Manual     Kind = "manual"     // the user passes a task that has no change to audit
	Verify     Kind = "verify"     // run the tests of a task, or of a phase
	Audit      Kind = "audit"      // an auditor judges a task
	Fix        Kind = "fix"        // an implementer mends what a test or a review found
	Checkpoint Kind = "checkpoint" // the user allows more fix rounds
	Merge      Kind = "merge"      // merge a task's worktree and log it
	Resolve    Kind = "resolve"    // an implementer resolves a merge conflict
	Done       Kind = "done"       // log a task as DONE
	Clean      Kind = "clean"      // remove the worktrees whose work is merged
	Correction Kind = "correction" // record a commit as a fix to finished work
	PhasePass  Kind = "phase-pass" // a reviewer judges a phase as a whole
	SkipPass   Kind = "skip-pass"  // record that a phase of one task needs no pass
	Review     Kind = "review"     // put a phase up for review
	Close      Kind = "close"      // the user closes a phase or the plan
	Commit     Kind = "commit"     // commit the plan's records
	Drain      Kind = "drain"      // deliver the waiting lifecycle events
	Unblock    Kind = "unblock"    // the user says that a blocked task or phase may go on
	Relink     Kind = "relink"     // follow recorded commits through rewritten history
	Restore    Kind = "restore"    // bring back records that were lost
	Attention  Kind = "attention"  // a person must mend what the findings say
)

// rank orders steps.
type rank int

// The ranks, first to last.
const (
	rankRecords rank = iota
	rankOpening
	rankWork
	rankUsers
)

// rank puts the records' commit first, and then the rest of a half-opened
// group, so that all of the group starts from one commit.
func (k Kind) rank() rank {
	switch k {
	case Commit:
		return rankRecords
	case Open:
		return rankOpening
	case Approve, Structure, Start, Implement, Learn, Manual, Verify, Audit, Fix, Checkpoint, Merge, Resolve,
		Done, Clean, Correction, PhasePass, SkipPass, Review, Close, Drain, Unblock, Relink, Restore, Attention:
	}
	return rankWork
}

// Unsettles reports a step before which the records must not be committed: a
// delivery is about to change the journal, and the others mean that the checkout is unfit.
func (k Kind) Unsettles() bool {
	switch k {
	case Drain, Attention, Relink, Restore:
		return true
	case Approve, Structure, Start, Open, Implement, Learn, Manual, Verify, Audit, Fix, Checkpoint, Merge,
		Resolve, Done, Clean, Correction, PhasePass, SkipPass, Review, Close, Commit, Unblock:
	}
	return false
}

// Background reports a step that never holds up the start of a task.
func (k Kind) Background() bool {
	switch k {
	case Drain:
		return true
	case Approve, Structure, Start, Open, Implement, Learn, Manual, Verify, Audit, Fix, Checkpoint, Merge, Resolve,
		Done, Clean, Correction, PhasePass, SkipPass, Review, Close, Commit, Unblock, Relink, Restore, Attention:
	}
	return false
}

// AlternativeKind is why another command may be the right one.
type AlternativeKind string

// The kinds of alternative.
const (
	IfBlocked  AlternativeKind = "blocked"   // only a person can let the task go on
	IfNoChange AlternativeKind = "no-change" // the task needs no change
	IfRetest   AlternativeKind = "retest"    // the tests failed for a reason outside the code
	IfObsolete AlternativeKind = "retire"    // the user retires a test command that later work made obsolete
	IfPacket   AlternativeKind = "packet"    // the task's packet is needed after all
	IfAccept   AlternativeKind = "accept"    // the user accepts the open findings
)

// Role is the subagent that a packet is for.
type Role string

// The roles.
const (
	Implementer   Role = "implementer"
	Auditor       Role = "auditor"
	PhaseReviewer Role = "phase-pass"
)

// Known reports whether a word that a caller typed is a role.
func (r Role) Known() bool {
	switch r {
	case Implementer, Auditor, PhaseReviewer:
		return true
	}
	return false
}

// State is who can go on with a plan.
type State string

// The states.
const (
	NoPlan    State = "none"
	Ready     State = "ready"   // an agent can go on
	Waiting   State = "waiting" // only the user can
	Closed    State = "closed"
	Abandoned State = "abandoned"
)
