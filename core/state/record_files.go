package state

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/closeout"
	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/git"
	"pocketto/core/journal"
	"pocketto/core/layout"
	"pocketto/core/review"
	"pocketto/core/store"
	"pocketto/core/world"
)

// recordFiles is the one list of what our commits may hold, by absolute path.
// Anything else in the same folders may be private, and an adapter would push it.
func (s *Plan) recordFiles() (map[string]bool, error) {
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
	}
	for _, task := range s.Log.Tasks {
		add(s.Dir, task.Text("file"), review.VerdictFile(task.ID), review.EvidenceFile(task.ID))
	}
	add(s.Spec.Dir, journal.File, journal.MetaFile, journal.MeaningsFile, PitchFile)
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

// SortDirt divides what `git status` found. Locks and the adapter's registration are in no list.
func (s *Plan) SortDirt(dirt []git.Dirt) (sorted Uncommitted, err error) {
	records, err := s.recordFiles()
	if err != nil {
		return sorted, err
	}
	seen := map[string]bool{}
	for _, d := range dirt {
		abs := world.Join(s.Top, d.Path)
		scratch := store.IsScratch(path.Base(d.Path))
		switch {
		case seen[d.Path] || abs == world.Join(s.Root, store.Registration) || scratch && !d.Deleted:
		case d.Deleted && (s.retired(abs) || scratch && s.Own(d.Path)):
			sorted.Records = append(sorted.Records, d.Path)
		case records[abs]:
			// The loss of a record is never committed.
			if info, err := s.W.Stat(abs); info.Exists() || err != nil {
				sorted.Records = append(sorted.Records, d.Path)
			}
		case s.Own(d.Path):
			sorted.Unexpected = append(sorted.Unexpected, d.Path)
		default:
			sorted.Foreign = append(sorted.Foreign, d.Path)
		}
		seen[d.Path] = true
	}
	return sorted, nil
}

// retired reports a deleted file of the kind that `structure` clears away, unless it is only lost.
func (s *Plan) retired(abs string) bool {
	rel, inside := world.Rel(s.Dir, abs)
	generated := strings.HasPrefix(rel, layout.Dir+"/") || isReview(rel) || strings.HasPrefix(path.Base(rel), "closeout")
	if !inside || !generated || rel == layout.IndexFile || s.Log.FindPhase(rel) != nil {
		return false
	}
	for _, task := range s.Log.Tasks {
		if task.Text("file") == rel {
			return false
		}
	}
	return s.lostAmong(s.Dir, s.kept(s.Dir, rel), s.reviewCounts) == nil
}

// UncommittedRecords asks git what is left to commit.
func (s *Plan) UncommittedRecords() (Uncommitted, error) {
	dirt, err := s.Git.Status()
	if len(dirt) == 0 || err != nil {
		return Uncommitted{}, err
	}
	return s.SortDirt(dirt)
}

// Fingerprint changes when any of these files does.
func (s *Site) Fingerprint(paths []string) string {
	var hashes strings.Builder
	for _, file := range paths {
		content, _, _ := store.ReadBytes(s.W, world.Join(s.Top, file))
		hashes.WriteString(file + "\x00" + store.Hash(content))
	}
	return store.Hash(hashes.String())
}

func (s *Site) givenUpNote() string {
	return s.Git.Private("uncommitted", store.Hash(s.Dir)[:16])
}

// GiveUpOn remembers that these records could not be committed, so that `next` goes on without. With none, it forgets.
func (s *Site) GiveUpOn(paths []string) error {
	if paths == nil {
		return s.W.Remove(s.givenUpNote())
	}
	return store.WriteHint(s.W, s.givenUpNote(), s.Fingerprint(paths))
}

// GivenUpOn reports whether that was tried with the records just as they are.
func (s *Site) GivenUpOn(paths []string) bool {
	note, err := s.W.Read(s.givenUpNote(), 64)
	return err == nil && note == s.Fingerprint(paths)
}

// Label is the plan's name as a commit message has it: plain, and short enough for commitlint's 100 columns.
func (s *Location) Label() string {
	const longest, hashed = 68, 8
	id := s.ID()
	if store.IsSlug(id) && len(id) <= longest {
		return id
	}
	separates := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(strings.ToLower(id), separates)
	plain := strings.Join(words, "-")
	plain = plain[:min(len(plain), longest-hashed-1)]
	return strings.TrimPrefix(strings.TrimSuffix(plain, "-")+"-"+store.Hash(id)[:hashed], "-")
}

// OnlyRecords reports a commit of the log and the like, with no unrecorded code in it or before it.
func (h *History) OnlyRecords(commit string) bool {
	inPlan := func(file string) bool { return strings.HasPrefix(file, path.Dir(h.logFile)+"/") }
	changed := h.Changed(commit)
	ofRecords := slices.ContainsFunc(changed, inPlan) && !slices.ContainsFunc(changed, h.isCode)
	return ofRecords && len(h.Files(h.Unclaimed(commit)...)) == 0
}
