// Package records commits a plan's records, and brings back those that were lost.
package records

import (
	"cmp"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
)

// Committed is the result of `records commit`.
type Committed struct {
	diag.Outcome
	PlanDir   string   `json:"planDir"`
	Committed bool     `json:"committed"`
	Commit    string   `json:"sha" empty:"null"`
	Paths     []string `json:"paths"`
}

// Print gives the text.
func (r *Committed) Print(text *diag.Text) {
	switch {
	case r.Committed:
		text.Line("Committed %s as %s.", diag.Count(len(r.Paths), "record"), git.Short(r.Commit))
	case r.Failed:
		text.Line("The records are not committed, and nothing was staged.")
	default:
		text.Line("The records are already committed.")
	}
}

// Commit commits the plan's records and nothing else. A commit that git
// turns down is a result and no refusal, since the work goes on without it.
func Commit(w *world.World, planDir string) (*Committed, error) {
	return change.Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (*Committed, error) {
		p, err := openToCommit(site, folder)
		if err != nil {
			return nil, err
		}
		attempt, err := TryCommit(p, "chore(pocket): record "+p.Label())
		// Whatever the cause, `next` must not offer the same commit for ever.
		err = cmp.Or(err, checkout.GiveUpOn(p.Site, attempt.Left.Records))
		if err != nil {
			return nil, err
		}
		result := &Committed{PlanDir: p.Typed, Paths: attempt.Paths}
		if attempt.Paths != nil {
			result.Committed, result.Commit = true, attempt.Head
		}
		if attempt.Refusal != nil {
			warning := p.Git.Failure("RECORDS_NOT_COMMITTED", "commit", *attempt.Refusal).
				AsWarning().
				Remedy("the work goes on; to try again: %s", p.Command("records", "commit", p.Arg()))
			result.Warnings.Add(warning)
			result.Failed = true
		}
		return result, nil
	})
}

// openToCommit also takes an abandoned plan, whose records are as worth keeping.
func openToCommit(site *locate.Site, folder *store.Folder) (*change.Locked, error) {
	log, err := site.ReadLog()
	if err != nil {
		return nil, err
	}
	var findings diag.List
	findings.Add(log.Current(), site.NeedGit())
	if findings != nil {
		return nil, findings
	}
	plan, err := load.WithLog(site, log)
	return &change.Locked{Plan: plan, Folder: folder}, err
}
