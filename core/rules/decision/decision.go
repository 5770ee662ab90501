// Package decision is the questions that only the user may answer.
package decision

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
)

// Decision is something that only the user may decide. The zero value is none.
type Decision struct {
	ID       ID     `json:"id"`
	Question string `json:"question"`
}

// None is the answer for a call that decides nothing for the user.
var None Decision

// Approve asks for a spec or plan to be approved. Its text, if known, is part
// of the question, so that a yes does not cover an edit made while it was asked.
func Approve(file string, source *store.Source) Decision {
	version := ""
	if source != nil {
		version = " (text " + store.Hash(source.Text)[:8] + ")"
	}
	return ApproveID.Ask("Approve " + file + " as it is now" + version + "?" + testsOf(source))
}

// maxShownCommands keeps a question readable.
const maxShownCommands = 60

// testsOf names the commands that a yes allows `verify` to run. A spec has none.
func testsOf(source *store.Source) string {
	if source == nil {
		return ""
	}
	p, _ := plan.Parse(source)
	if p == nil {
		return ""
	}
	var shown []string
	commands := p.Commands()
	for _, command := range commands[:min(len(commands), maxShownCommands)] {
		shown = append(shown, "`"+diag.Printable(strings.ReplaceAll(command, "\n", " ↵ "))+"`")
	}
	if rest := len(commands) - len(shown); rest > 0 {
		shown = append(shown, "and "+diag.Count(rest, "other")+" that `verify --dry-run` lists")
	}
	if shown == nil {
		return ""
	}
	return " Its tests will run: " + strings.Join(shown, ", ") + "."
}

// Start asks for execution to begin.
func Start(planDir string) Decision { return StartID.Ask("Start executing " + planDir + "?") }

// Starting is Start for a plan with no log. Unapproved is its text, if the user has not seen it as it is.
func Starting(planDir string, unapproved *store.Source) Decision {
	decision := Start(planDir)
	if unapproved != nil {
		decision.Question += " Its present text has not been approved." + testsOf(unapproved)
	}
	return decision
}

// Close asks for a phase, or the plan, to be closed.
func Close(what, planDir string) Decision {
	return CloseID.Ask("Close " + what + " of " + planDir + "? That is final.")
}

// Abandon asks for a plan to be given up.
func Abandon(planDir, reason string) Decision {
	return AbandonID.Ask("Abandon " + planDir + "? Reason: " + reason)
}

// Reset asks for a plan's progress to be discarded. A reset also takes in any edit, so it asks that too.
func Reset(file string, amend Decision) Decision {
	question := "Discard the progress of " + file + " and start its log over?"
	return ResetID.Ask(strings.TrimSpace(question + "\n" + amend.Question))
}

// PassByUser asks the user to stand in for the auditor, and so for the answers to the open questions.
func PassByUser(subject, reason string, open ...review.Question) Decision {
	text := "Pass " + subject + " yourself, with no auditor? Reason: " + reason
	if len(open) > 0 {
		text += "\nThat also settles " + diag.Count(len(open), "open question") + ":"
	}
	for _, question := range open {
		text += "\n" + question.Listed()
	}
	return PassID.Ask(text)
}

// NoCommit asks for a task to be accepted with no commit of its own.
func NoCommit(id string) Decision {
	return NoCommitID.Ask("Accept " + id + " as DONE with no commit of its own?")
}

// Reopen asks for two more fix rounds.
func Reopen(subject string) Decision {
	return RecoveryID.Ask(subject + " has failed three times. Allow a new attempt and two more fix rounds?")
}

// Retire asks for a failing test command to be run no more.
func Retire(command, reason string) Decision {
	shown := diag.Printable(strings.ReplaceAll(command, "\n", " ↵ "))
	return RetireID.Ask("The test command `" + shown + "` fails. Retire it, so that it runs no more? Reason: " + reason)
}

// Relink asks for a commit to stand for reviewed work that it may not equal.
func Relink(commit string) Decision {
	return RelinkID.Ask("Take " + commit + " as the reviewed work whose commits were squashed or changed?")
}

// SkipEvent asks for an event to go undelivered.
func SkipEvent(event string) Decision {
	return SkipEventID.Ask("Never deliver the event " + event + "?")
}

// Unblock asks whether a blocked task or phase may go on.
func Unblock(subject, reason string) Decision {
	question := subject + " is BLOCKED"
	if reason != "" {
		question += " (" + reason + ")"
	}
	return UnblockID.Ask(question + ". Is that resolved?")
}
