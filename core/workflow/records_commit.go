package workflow

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"pocketto/core/diag"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/world"
)

// recordsCommit is what came of committing the records.
type recordsCommit struct {
	head    string
	paths   []string          // as stored; none when no commit was made
	left    state.Uncommitted // afterwards
	refusal *world.Outcome    // set when `git commit` made no commit
}

// CommitRecords commits the plan's records and nothing else. A commit that git
// turns down is a result and no refusal, since the work goes on without it.
func CommitRecords(w *world.World, planDir string) (*diag.Report, error) {
	return withLock(w, planDir, func(site *state.Site, folder *store.Folder) (*diag.Report, error) {
		p, err := openToCommit(site, folder)
		if err != nil {
			return nil, err
		}
		commit, err := p.commitRecords("chore(pocket): record " + p.Label())
		// Whatever the cause, `next` must not offer the same commit for ever.
		if err := cmp.Or(err, p.GiveUpOn(commit.left.Records)); err != nil {
			return nil, err
		}
		report := &diag.Report{Failed: commit.refusal != nil}
		if report.Failed {
			report.Warnings.Add(p.Git.Failure("RECORDS_NOT_COMMITTED", "commit", *commit.refusal).AsWarning().
				Remedy("the work goes on; to try again: %s", p.Command("records", "commit", p.Arg())))
		}
		report.Data = jsondoc.New("planDir", p.Typed, "committed", commit.paths != nil, "sha", nil, "paths", commit.paths)
		switch {
		case commit.paths != nil:
			report.Data.Set("sha", commit.head)
			report.Text.Line("Committed %s as %s.", diag.Count(len(commit.paths), "record"), git.Short(commit.head))
		case report.Failed:
			report.Text.Line("The records are not committed, and nothing was staged.")
		default:
			report.Text.Line("The records are already committed.")
		}
		return report, nil
	})
}

// openToCommit also takes an abandoned plan, whose records are as worth keeping.
func openToCommit(site *state.Site, folder *store.Folder) (*locked, error) {
	log, err := site.ReadLog()
	if err != nil {
		return nil, err
	}
	var findings diag.List
	if findings.Add(log.Current(), site.NeedGit()); findings != nil {
		return nil, findings
	}
	snapshot, err := site.Load(log)
	return &locked{snapshot, folder}, err
}

// commitRecords tries a second time when a hook has rewritten the records, as a formatter does.
func (p *locked) commitRecords(message string) (commit recordsCommit, err error) {
	if err := p.bringBack(p.LostFailures()); err != nil {
		return commit, err
	}
	if commit.head, err = p.Head(); err != nil {
		return commit, err
	}
	if commit.left, err = p.UncommittedRecords(); err != nil {
		return commit, err
	}
	for attempt := 0; attempt < 2 && commit.left.Records != nil; attempt++ {
		records := commit.left.Records
		before := p.Fingerprint(records)
		if err := p.attemptCommit(&commit, message); err != nil {
			return commit, err
		}
		if commit.left, err = p.UncommittedRecords(); err != nil || p.Fingerprint(records) == before {
			break
		}
	}
	return commit, err
}

func (p *locked) attemptCommit(commit *recordsCommit, message string) error {
	selection, err := p.Git.Select(store.Hash(p.Dir)[:16], commit.left.Records)
	defer selection.Discard()
	if commit.refusal = nil; err != nil {
		return err
	}
	if selection.Empty {
		return selection.Settle()
	}
	outcome, err := selection.Commit(p.commitTimeout(), message)
	if err != nil {
		return err
	}
	head, err := p.Head()
	if err != nil {
		return err
	}
	if head == commit.head {
		commit.refusal = &outcome
		return nil
	}
	committed, err := selection.Committed(commit.head)
	if err != nil {
		return err
	}
	for _, file := range committed {
		commit.paths = append(commit.paths, p.Stored(world.Join(p.Top, file)))
	}
	slices.Sort(commit.paths)
	commit.head, commit.paths = head, slices.Compact(commit.paths)
	return selection.Settle(committed...)
}

// commitTimeout is 0 unless the user has set one.
func (p *locked) commitTimeout() time.Duration {
	ms, _ := strconv.Atoi(p.W.Env("POCKETTO_HANDOFF_COMMIT_TIMEOUT_MS"))
	return time.Duration(min(max(ms, 0), 1<<30)) * time.Millisecond
}
