// Package records commits a plan's records, and brings back those that were lost.
package records

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
)

// Attempt is what came of committing the records.
type Attempt struct {
	Head    string
	Paths   []string             // as stored; none when no commit was made
	Left    checkout.Uncommitted // afterwards
	Refusal *world.Outcome       // set when `git commit` made no commit
}

// Commit commits the plan's records and nothing else. A commit that git
// turns down is a result and no refusal, since the work goes on without it.
func Commit(w *world.World, planDir string) (*diag.Report, error) {
	return change.Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (*diag.Report, error) {
		p, err := openToCommit(site, folder)
		if err != nil {
			return nil, err
		}
		commit, err := CommitRecords(p, "chore(pocket): record "+p.Label())
		// Whatever the cause, `next` must not offer the same commit for ever.
		if err := cmp.Or(err, checkout.GiveUpOn(p.Site, commit.Left.Records)); err != nil {
			return nil, err
		}
		report := &diag.Report{Failed: commit.Refusal != nil}
		if report.Failed {
			report.Warnings.Add(p.Git.Failure("RECORDS_NOT_COMMITTED", "commit", *commit.Refusal).AsWarning().
				Remedy("the work goes on; to try again: %s", p.Command("records", "commit", p.Arg())))
		}
		report.Data = jsondoc.New("planDir", p.Typed, "committed", commit.Paths != nil, "sha", nil, "paths", commit.Paths)
		switch {
		case commit.Paths != nil:
			report.Data.Set("sha", commit.Head)
			report.Text.Line("Committed %s as %s.", diag.Count(len(commit.Paths), "record"), git.Short(commit.Head))
		case report.Failed:
			report.Text.Line("The records are not committed, and nothing was staged.")
		default:
			report.Text.Line("The records are already committed.")
		}
		return report, nil
	})
}

// openToCommit also takes an abandoned plan, whose records are as worth keeping.
func openToCommit(site *locate.Site, folder *store.Folder) (*change.Locked, error) {
	log, err := site.ReadLog()
	if err != nil {
		return nil, err
	}
	var findings diag.List
	if findings.Add(log.Current(), site.NeedGit()); findings != nil {
		return nil, findings
	}
	snapshot, err := load.WithLog(site, log)
	return &change.Locked{Plan: snapshot, Folder: folder}, err
}

// CommitRecords tries a second time when a hook has rewritten the records, as a formatter does.
func CommitRecords(p *change.Locked, message string) (commit Attempt, err error) {
	if err := bringBack(p, p.LostFailures()); err != nil {
		return commit, err
	}
	if commit.Head, err = p.Head(); err != nil {
		return commit, err
	}
	if commit.Left, err = checkout.UncommittedRecords(p.Plan); err != nil {
		return commit, err
	}
	for attempt := 0; attempt < 2 && commit.Left.Records != nil; attempt++ {
		records := commit.Left.Records
		before := checkout.Fingerprint(p.Site, records)
		if err := attemptCommit(p, &commit, message); err != nil {
			return commit, err
		}
		if commit.Left, err = checkout.UncommittedRecords(p.Plan); err != nil || checkout.Fingerprint(p.Site, records) == before {
			break
		}
	}
	return commit, err
}

func attemptCommit(p *change.Locked, commit *Attempt, message string) error {
	selection, err := p.Git.Select(store.Hash(p.Dir)[:16], commit.Left.Records)
	defer selection.Discard()
	if commit.Refusal = nil; err != nil {
		return err
	}
	if selection.Empty {
		return selection.Settle()
	}
	outcome, err := selection.Commit(commitTimeout(p), message)
	if err != nil {
		return err
	}
	head, err := p.Head()
	if err != nil {
		return err
	}
	if head == commit.Head {
		commit.Refusal = &outcome
		return nil
	}
	committed, err := selection.Committed(commit.Head)
	if err != nil {
		return err
	}
	for _, file := range committed {
		commit.Paths = append(commit.Paths, p.Stored(world.Join(p.Top, file)))
	}
	slices.Sort(commit.Paths)
	commit.Head, commit.Paths = head, slices.Compact(commit.Paths)
	return selection.Settle(committed...)
}

// commitTimeout is 0 unless the user has set one.
func commitTimeout(p *change.Locked) time.Duration {
	ms, _ := strconv.Atoi(p.W.Env("POCKETTO_HANDOFF_COMMIT_TIMEOUT_MS"))
	return time.Duration(min(max(ms, 0), 1<<30)) * time.Millisecond
}
