package records

import (
	"slices"
	"strconv"
	"time"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/model/checkout"
)

// Attempt is what came of committing the records.
type Attempt struct {
	Head    string
	Paths   []string             // as stored; none when no commit was made
	Left    checkout.Uncommitted // afterwards
	Refusal *world.Outcome       // set when `git commit` made no commit
}

// maxTries allows for one hook that rewrites the records, as a formatter does.
const maxTries = 2

// TryCommit commits the plan's uncommitted records, if it has any and git agrees.
func TryCommit(p *change.Locked, message string) (attempt Attempt, err error) {
	if err := bringBack(p, p.LostFailures()); err != nil {
		return attempt, err
	}
	attempt.Head, err = p.Head()
	if err != nil {
		return attempt, err
	}
	attempt.Left, err = checkout.UncommittedRecords(p.Plan)
	if err != nil {
		return attempt, err
	}
	for try := 0; try < maxTries && attempt.Left.Records != nil; try++ {
		records := attempt.Left.Records
		before := checkout.Fingerprint(p.Site, records)
		if err := attempt.commit(p, message); err != nil {
			return attempt, err
		}
		attempt.Left, err = checkout.UncommittedRecords(p.Plan)
		if err != nil {
			return attempt, err
		}
		if rewritten := checkout.Fingerprint(p.Site, records) != before; !rewritten {
			break
		}
	}
	return attempt, nil
}

func (a *Attempt) commit(p *change.Locked, message string) error {
	a.Refusal = nil
	selection, err := p.Git.Select(store.Hash(p.Dir)[:16], a.Left.Records)
	defer selection.Discard()
	if err != nil {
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
	if head == a.Head {
		a.Refusal = &outcome
		return nil
	}
	committed, err := selection.Committed(a.Head)
	if err != nil {
		return err
	}
	for _, file := range committed {
		a.Paths = append(a.Paths, p.Stored(world.Join(p.Top, file)))
	}
	slices.Sort(a.Paths)
	a.Head, a.Paths = head, slices.Compact(a.Paths)
	return selection.Settle(committed...)
}

// commitTimeout is 0 unless the user has set one.
func commitTimeout(p *change.Locked) time.Duration {
	ms, _ := strconv.Atoi(p.W.Env("POCKETTO_HANDOFF_COMMIT_TIMEOUT_MS"))
	return time.Duration(min(max(ms, 0), 1<<30)) * time.Millisecond
}
