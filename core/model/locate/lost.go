package locate

import (
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
)

// Lost is a record that the work tree has lost.
type Lost struct {
	store.Kept
	Dir     string
	Missing bool // otherwise an earlier version is in its place
}

// Path is where the record belongs.
func (l *Lost) Path() string { return world.Join(l.Dir, l.File) }

// outdoneBy reports content for a missing file that is neither the copy nor one of its earlier versions.
func (l *Lost) outdoneBy(content string) bool {
	return l.Missing && !l.Same(content) && !l.Replaces(content)
}

// Kept lists the copies of a folder's record or, with no name, of all its records.
func (s *Site) Kept(dir, rel string) []store.Kept {
	if s.Git == nil || dir == "" {
		return nil
	}
	return store.KeepOf(s.Git, dir).Copies(rel)
}

// RanHere reports whether this clone has written the plan's log.
func (s *Site) RanHere() bool { return len(s.Kept(s.Dir, execlog.File)) > 0 }

// LostAmong picks the newest of a record's copies that is ahead of the work tree and counts, or is nil.
func (s *Site) LostAmong(dir string, copies []store.Kept, counts func(kept store.Kept, present string) bool) *Lost {
	if len(copies) == 0 {
		return nil
	}
	present, found, err := store.ReadBytes(s.W, world.Join(dir, copies[0].File))
	if err != nil {
		return nil
	}
	slices.SortStableFunc(copies, func(a, b store.Kept) int { return len(b.Earlier) - len(a.Earlier) })
	for _, kept := range copies {
		if (!found || kept.Replaces(present)) && counts(kept, present) {
			return &Lost{Kept: kept, Dir: dir, Missing: !found}
		}
	}
	return nil
}

// OnBranch reports whether that branch is checked out.
func (s *Site) OnBranch(name string) bool {
	branch, err := s.Git.Branch()
	return err == nil && branch == name
}

// Continues reports whether the work goes on from the branch on which a copy was written.
func (s *Site) Continues(kept store.Kept, _ string) bool {
	return s.OnBranch(kept.Branch) || kept.Branch != "" && s.Git.Reaches([]string{"HEAD"}, git.BranchRef(kept.Branch))
}

// LostLog is the plan's lost log, or nil. One that was wound back together with the code is not lost.
func (s *Site) LostLog() *Lost {
	return s.LostAmong(s.Dir, s.Kept(s.Dir, execlog.File), func(kept store.Kept, present string) bool {
		if present == "" {
			return s.Continues(kept, present)
		}
		known := loggedCommits(present)
		isKnown := func(commit string) bool { return slices.Contains(known, commit) }
		added := slices.DeleteFunc(loggedCommits(kept.Content), isKnown)
		return s.Continues(kept, present) && s.Git.Reaches([]string{"HEAD"}, added...)
	})
}

func loggedCommits(content string) (commits []string) {
	if log := execlog.Parse(content); log != nil {
		for _, record := range history.Records(log) {
			if git.IsID(record.Stored) {
				commits = append(commits, record.Stored)
			}
		}
	}
	return commits
}
