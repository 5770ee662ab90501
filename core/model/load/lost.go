package load

// A record is lost when the work tree lacks it, or has an earlier version, while this clone has kept
// a copy (see store.Kept) that belongs to the line of work which is checked out. A lost failure is
// read from its copy, so that no clean-up can undo it. Anything else waits for `records restore`.

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/locate"
)

func keptReview(kept store.Kept) review.Record {
	value, _ := jsondoc.Parse(store.Normalise(kept.Content))
	object, _ := value.(*jsondoc.Object)
	return review.Record{Object: object}
}

// ReviewCounts reports whether a kept review is of this run of the plan, and of this line of work.
// On its own branch a failure outlasts its commit, since an amended commit gets no rounds back.
func (s *Plan) ReviewCounts(kept store.Kept, _ string) bool {
	record := keptReview(kept)
	commit := record.Examined()
	if !git.IsID(commit) {
		return s.OnBranch(kept.Branch)
	}
	if s.Log != nil && git.IsID(s.Log.Baseline()) && s.Git.Reaches([]string{s.Log.Baseline()}, commit) {
		return false
	}
	return record.HoldsSetback() && s.OnBranch(kept.Branch) || s.Git.Reaches([]string{"HEAD", "--branches=task/"}, commit)
}

// LostFailures lists the lost reviews that hold a failure.
func (s *Plan) LostFailures() (failures []*locate.Lost) {
	for _, copies := range byFile(s.Kept(s.Dir, "")) {
		if !IsReview(copies[0].File) {
			continue
		}
		if lost := s.LostAmong(s.Dir, copies, s.ReviewCounts); lost != nil && keptReview(lost.Kept).HoldsSetback() {
			failures = append(failures, lost)
		}
	}
	return failures
}

// IsReview reports whether a path from the plan's folder is that of a review.
func IsReview(rel string) bool { return path.Dir(rel) == review.Dir && path.Ext(rel) == ".json" }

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
func (s *Plan) LostRecords() (records []*locate.Lost) {
	log := s.LostLog()
	source, _ := s.SourcePlan(s.Index)
	counts := func(kept store.Kept, present string) bool {
		switch {
		case IsReview(kept.File):
			return s.ReviewCounts(kept, present)
		case store.IsState(kept.File):
			return kept.File != execlog.File && (present == "" || log != nil) && s.Continues(kept, present)
		}
		return present == "" && log != nil && source == "" && s.Continues(kept, present)
	}
	specDir := s.Spec.Dir
	if source == "" && log != nil {
		specDir = world.Join(s.Home, store.Artifacts, "spec", s.ID())
	}
	for _, dir := range slices.Compact([]string{specDir, s.Dir}) {
		for _, copies := range byFile(s.Kept(dir, "")) {
			if lost := s.LostAmong(dir, copies, counts); lost != nil {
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
func (s *Plan) LostPass(task *execlog.Task) *locate.Vanished {
	file := review.VerdictFile(task.ID)
	if !task.IsDone() || s.Verdict(task).Passes() {
		return nil
	}
	lost := s.LostAmong(s.Dir, s.Kept(s.Dir, file), s.ReviewCounts)
	if lost == nil || keptReview(lost.Kept).HoldsSetback() {
		return nil
	}
	return s.Whereabouts(lost.Path(), s.Path(execlog.File), lost)
}
