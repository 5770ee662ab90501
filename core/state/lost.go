package state

// A record is lost when the work tree lacks it, or has an earlier version, while this clone has kept
// a copy (see store.Kept) that belongs to the line of work which is checked out. A lost failure is
// read from its copy, so that no clean-up can undo it. Anything else waits for `records restore`.

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/execlog"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/review"
	"pocketto/core/store"
	"pocketto/core/world"
)

// Lost is a record that the work tree has lost.
type Lost struct {
	store.Kept
	Dir     string
	Missing bool // otherwise an earlier version is in its place
}

// Path is where the record belongs.
func (l *Lost) Path() string { return world.Join(l.Dir, l.File) }

// kept lists the copies of a folder's record or, with no name, of all its records.
func (s *Site) kept(dir, rel string) []store.Kept {
	if s.Git == nil || dir == "" {
		return nil
	}
	return store.KeepOf(s.Git, dir).Copies(rel)
}

// RanHere reports whether this clone has written the plan's log.
func (s *Site) RanHere() bool { return len(s.kept(s.Dir, execlog.File)) > 0 }

// lostAmong picks the newest of a record's copies that is ahead of the work tree and counts, or is nil.
func (s *Site) lostAmong(dir string, copies []store.Kept, counts func(kept store.Kept, present string) bool) *Lost {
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

func (s *Site) onBranch(name string) bool {
	branch, err := s.Git.Branch()
	return err == nil && branch == name
}

// continues reports whether the work goes on from the branch on which a copy was written.
func (s *Site) continues(kept store.Kept, _ string) bool {
	return s.onBranch(kept.Branch) || kept.Branch != "" && s.Git.Reaches([]string{"HEAD"}, git.BranchRef(kept.Branch))
}

// LostLog is the plan's lost log, or nil. One that was wound back together with the code is not lost.
func (s *Site) LostLog() *Lost {
	return s.lostAmong(s.Dir, s.kept(s.Dir, execlog.File), func(kept store.Kept, present string) bool {
		if present == "" {
			return s.continues(kept, present)
		}
		known := loggedCommits(present)
		isKnown := func(commit string) bool { return slices.Contains(known, commit) }
		added := slices.DeleteFunc(loggedCommits(kept.Content), isKnown)
		return s.continues(kept, present) && s.Git.Reaches([]string{"HEAD"}, added...)
	})
}

func loggedCommits(content string) (commits []string) {
	if log := execlog.Parse(content); log != nil {
		for _, record := range Records(log) {
			if git.IsID(record.Stored) {
				commits = append(commits, record.Stored)
			}
		}
	}
	return commits
}

func keptReview(kept store.Kept) review.Record {
	value, _ := jsondoc.Parse(store.Normalise(kept.Content))
	object, _ := value.(*jsondoc.Object)
	return review.Record{Object: object}
}

// reviewCounts reports whether a kept review is of this run of the plan, and of this line of work.
// On its own branch a failure outlasts its commit, since an amended commit gets no rounds back.
func (s *Plan) reviewCounts(kept store.Kept, _ string) bool {
	record := keptReview(kept)
	commit := record.Examined()
	if !git.IsID(commit) {
		return s.onBranch(kept.Branch)
	}
	if s.Log != nil && git.IsID(s.Log.Baseline()) && s.Git.Reaches([]string{s.Log.Baseline()}, commit) {
		return false
	}
	return record.HoldsSetback() && s.onBranch(kept.Branch) || s.Git.Reaches([]string{"HEAD", "--branches=task/"}, commit)
}

// LostFailures lists the lost reviews that hold a failure.
func (s *Plan) LostFailures() (failures []*Lost) {
	for _, copies := range byFile(s.kept(s.Dir, "")) {
		if !isReview(copies[0].File) {
			continue
		}
		if lost := s.lostAmong(s.Dir, copies, s.reviewCounts); lost != nil && keptReview(lost.Kept).HoldsSetback() {
			failures = append(failures, lost)
		}
	}
	return failures
}

func isReview(rel string) bool { return path.Dir(rel) == review.Dir && path.Ext(rel) == ".json" }

func byFile(copies []store.Kept) (groups [][]store.Kept) {
	slices.SortStableFunc(copies, func(a, b store.Kept) int { return strings.Compare(a.File, b.File) })
	for i, kept := range copies {
		if i == 0 || kept.File != copies[i-1].File {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], kept)
	}
	return groups
}

// KeepTexts keeps the plan and its spec as they now are.
func (s *Plan) KeepTexts() {
	source, _ := s.SourcePlan(s.Index)
	for _, file := range []string{source, s.Spec.File} {
		if file != "" && s.Git != nil {
			store.KeepOf(s.Git, world.Parent(file)).Note(path.Base(file))
		}
	}
}

// LostRecords lists all that `records restore` brings back, the log last. A journal or a closeout
// that was wound back comes back only with the log, and the plan's and the spec's text only with the whole folder.
func (s *Plan) LostRecords() (records []*Lost) {
	log := s.LostLog()
	source, _ := s.SourcePlan(s.Index)
	counts := func(kept store.Kept, present string) bool {
		switch {
		case isReview(kept.File):
			return s.reviewCounts(kept, present)
		case store.IsState(kept.File):
			return kept.File != execlog.File && (present == "" || log != nil) && s.continues(kept, present)
		}
		return present == "" && log != nil && source == "" && s.continues(kept, present)
	}
	specDir := s.Spec.Dir
	if source == "" && log != nil {
		specDir = world.Join(s.Home, store.Artifacts, "spec", s.ID())
	}
	for _, dir := range slices.Compact([]string{specDir, s.Dir}) {
		for _, copies := range byFile(s.kept(dir, "")) {
			if lost := s.lostAmong(dir, copies, counts); lost != nil {
				records = append(records, lost)
			}
		}
	}
	if log != nil {
		records = append(records, log)
	}
	return records
}

// LostPass finds the lost verdict of a finished task, or is nil.
func (s *Plan) LostPass(task *execlog.Task) *Vanished {
	file := review.VerdictFile(task.ID)
	if !task.IsDone() || s.Verdict(task).Passes() {
		return nil
	}
	lost := s.lostAmong(s.Dir, s.kept(s.Dir, file), s.reviewCounts)
	if lost == nil || keptReview(lost.Kept).HoldsSetback() {
		return nil
	}
	return s.whereabouts(lost.Path(), s.Path(execlog.File), lost)
}
