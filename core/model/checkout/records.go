package checkout

import (
	"path"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/layout"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
)

// IgnoredRecords warns of this plan's records that git would leave behind, or is nil.
func IgnoredRecords(s *load.Plan, phaseKey string) *diag.Finding {
	return s.IgnoredAmong([]string{s.Dir}, []string{s.Spec.Dir}, phaseKey)
}

// recordFiles is the one list of what our commits may hold, by absolute path.
// Anything else in the same folders may be private, and an adapter would push it.
func recordFiles(s *load.Plan) (map[string]bool, error) {
	files := map[string]bool{s.Spec.File: true}
	add := func(dir string, names ...string) {
		for _, name := range names {
			if dir != "" && store.IsLocal(name) {
				files[world.Join(dir, name)] = true
			}
		}
	}
	source, sourceErr := s.SourcePlan(s.Index)
	j, _, journalErr := s.Journal()
	// What is wrong with a file keeps no other from being committed, but a failed read would leave one out.
	for _, err := range []error{sourceErr, journalErr} {
		if err != nil && diag.Of(err) == nil {
			return nil, err
		}
	}
	for _, file := range append(store.ToolSettings(s.Dir), source) {
		files[file] = true
	}
	add(s.Dir, execlog.File, closeout.File, layout.IndexFile)
	for _, phase := range s.Log.Phases {
		key := phase.Key()
		add(s.Dir, phase.File(), review.PassFile(key), review.NotesFile(key), closeout.SnapshotFile(key))
		add(s.Dir, review.EvidenceFile(key))
	}
	for _, task := range s.Log.Tasks {
		add(s.Dir, task.Text("file"), review.VerdictFile(task.ID), review.EvidenceFile(task.ID))
	}
	add(s.Spec.Dir, journal.File, journal.MetaFile, journal.MeaningsFile, locate.PitchFile)
	if j != nil {
		for _, event := range j.Events {
			for _, artifact := range event.Artifacts() {
				if event.Type() == journal.SpecApproved {
					add(s.Spec.Dir, artifact.Path)
				}
			}
		}
	}
	return files, nil
}

// Uncommitted is what differs from HEAD, by whose it is. Paths are from the repository's top.
type Uncommitted struct {
	Records    []string
	Unexpected []string // the user's, in the plan's or the spec's folder
	Foreign    []string
}

// SortDirt divides what `git status` found. Locks, notes and the adapter's registration are in no list.
func SortDirt(s *load.Plan, dirt []git.Dirt) (sorted Uncommitted, err error) {
	records, err := recordFiles(s)
	if err != nil {
		return sorted, err
	}
	seen := map[string]bool{}
	for _, d := range dirt {
		abs := world.Join(s.Top, d.Path)
		scratch := store.IsScratch(path.Base(d.Path))
		switch {
		case seen[d.Path] || abs == world.Join(s.Root, store.Registration) || scratch && !d.Deleted:
		case d.Deleted && (retired(s, abs) || scratch && s.Own(d.Path)):
			sorted.Records = append(sorted.Records, d.Path)
		case records[abs]:
			// The loss of a record is never committed.
			if info, err := s.W.Stat(abs); info.Exists() || err != nil {
				sorted.Records = append(sorted.Records, d.Path)
			}
		case s.Own(d.Path):
			sorted.Unexpected = append(sorted.Unexpected, d.Path)
		case !snapshot.IsNote(d.Path):
			sorted.Foreign = append(sorted.Foreign, d.Path)
		}
		seen[d.Path] = true
	}
	return sorted, nil
}

// retired reports a deleted file of the kind that `structure` clears away, unless it is only lost.
func retired(s *load.Plan, abs string) bool {
	rel, inside := world.Rel(s.Dir, abs)
	generated := strings.HasPrefix(rel, layout.Dir+"/") || load.IsReview(rel) || strings.HasPrefix(path.Base(rel), "closeout")
	if !inside || !generated || rel == layout.IndexFile || s.Log.FindPhase(rel) != nil {
		return false
	}
	for _, task := range s.Log.Tasks {
		if task.Text("file") == rel {
			return false
		}
	}
	return s.LostAmong(s.Dir, s.Kept(s.Dir, rel), s.ReviewCounts) == nil
}

// UncommittedRecords asks git what is left to commit.
func UncommittedRecords(s *load.Plan) (Uncommitted, error) {
	dirt, err := s.Git.Status()
	if len(dirt) == 0 || err != nil {
		return Uncommitted{}, err
	}
	return SortDirt(s, dirt)
}

// Fingerprint changes when any of these files does.
func Fingerprint(s *locate.Site, paths []string) string {
	var hashes strings.Builder
	for _, file := range paths {
		content, _, _ := store.ReadBytes(s.W, world.Join(s.Top, file))
		hashes.WriteString(file + "\x00" + store.Hash(content))
	}
	return store.Hash(hashes.String())
}

func givenUpNote(s *locate.Site) string {
	return s.Git.Private("uncommitted", store.Hash(s.Dir)[:16])
}

// GiveUpOn remembers that these records could not be committed, so that `next` goes on without. With none, it forgets.
func GiveUpOn(s *locate.Site, paths []string) error {
	if paths == nil {
		return s.W.Remove(givenUpNote(s))
	}
	return store.WriteHint(s.W, givenUpNote(s), Fingerprint(s, paths))
}

// GivenUpOn reports whether that was tried with the records just as they are.
func GivenUpOn(s *locate.Site, paths []string) bool {
	note, err := s.W.Read(givenUpNote(s), 64)
	return err == nil && note == Fingerprint(s, paths)
}
