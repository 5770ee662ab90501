// Package gate holds the rules of a plan in execution. Each function is pure,
// from a snapshot and an action to findings; an error among them refuses it.
//
// What must hold of a DONE task, of a phase in REVIEW or DONE, and of a correction
// is listed once: in doneRules, phaseRules and correctionRules. A rule judges a
// claim, such as "T2 is DONE at this commit". A command makes the claim before it
// writes the log, and `next` before it offers the command. `check` makes every
// claim that the log already holds. So a rule added to a list is enforced by all.
package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/model/snapshot"
)

// rule is one thing that must hold of a claim.
type rule[Claim any] struct {
	// judge says what is wrong with the claim, or nothing.
	judge func(Claim) diag.List
	// reportedAs is the rule of `check` for its findings. Empty means task-state or, of a phase, phase-state.
	reportedAs string
	// excused, if set, recognises a logged claim that honest work has since overtaken. `check` then only warns.
	excused func(Claim) bool
	// onlyMoves keeps the rule from `check`, for one that logs of earlier releases may rightly break.
	onlyMoves bool
}

// claim is what all claims share.
type claim struct {
	*snapshot.Snapshot
	logged        bool  // the log says so already; otherwise a command is about to make it say so
	wantedHistory *bool // where `check` learns that git is worth starting; may be nil
}

// hasHistory must be asked before History is used: the sandbox has none, and
// `check` reads it only for a plan where some rule has asked.
func (c claim) hasHistory() bool {
	if c.wantedHistory != nil {
		*c.wantedHistory = true
	}
	return c.History != nil
}

// judge applies every rule to a move.
func judge[Claim any](rules []rule[Claim], c Claim) diag.List {
	var findings diag.List
	for _, r := range rules {
		findings.Add(r.judge(c)...)
	}
	return findings
}

// listOf keeps the findings that are not nil.
func listOf(findings ...*diag.Finding) diag.List {
	var list diag.List
	list.Add(findings...)
	return list
}
