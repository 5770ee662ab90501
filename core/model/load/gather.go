package load

import (
	"cmp"
	"maps"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/history"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/model/snapshot"
)

// Gather takes the plan's snapshot. Its history holds the given revisions too,
// and comes from a fixed number of git processes.
func (s *Plan) Gather(revisions ...string) error {
	if err := s.GatherFiles(); err != nil || s.Git == nil {
		return err
	}
	if err := s.findWorktrees(); err != nil {
		return err
	}
	revisions = slices.Concat(s.Commits(), revisions)
	for _, id := range slices.Sorted(maps.Keys(s.Trees)) {
		revisions = append(revisions, git.BranchRef(s.Trees[id].Branch))
	}
	subject := history.Subject{Log: s.Log, LogFile: s.FromTop(s.Path(execlog.File)), IsCode: s.IsCode, Reviews: s.Reviews}
	loaded, err := history.Load(s.Git, subject, revisions)
	if err != nil {
		return err
	}
	s.History = loaded
	return s.findCheckouts()
}

// GatherWork is Gather for a command that cannot do without git.
func (s *Plan) GatherWork(revisions ...string) error {
	if refusal := s.NeedGit(); refusal != nil {
		return refusal
	}
	return s.Gather(revisions...)
}

// GatherFiles takes a snapshot that has no history, and so starts no program.
func (s *Plan) GatherFiles() error {
	reviews, err := s.ReadReviews()
	if err != nil {
		return err
	}
	texts, err := s.readTexts()
	if err != nil {
		return err
	}
	s.Snapshot = &snapshot.Snapshot{Ledger: s.Ledger, Reviews: reviews, Texts: texts}
	_, sections, _ := read.NearestEducation(s.W, s.Home)
	for _, section := range sections {
		s.Profiles = append(s.Profiles, s.FromTop(section.File))
	}
	return nil
}

// readTexts keeps what is wrong with a file beside it, so that it stops only what needs that
// packet. A read that fails is an error, since the task would seem to declare nothing.
func (s *Plan) readTexts() (snapshot.Texts, error) {
	failedToRead := func(err error) bool { return err != nil && diag.Of(err) == nil }
	source, err := s.Source()
	texts := snapshot.Texts{Plan: source, Packets: map[string]snapshot.PacketFile{}}
	if failedToRead(err) {
		return texts, err
	}
	for _, task := range s.Log.Tasks {
		file := s.PacketFile(task)
		if _, read := texts.Packets[file]; !read {
			raw, found, err := store.ReadBytes(s.W, s.Path(file))
			if failedToRead(err) {
				return texts, err
			}
			texts.Packets[file] = snapshot.PacketFile{Raw: raw, Found: found, Failure: err}
		}
	}
	return texts, nil
}

// ReadReviews reads the reviews of every phase. A failure that the work tree has lost is read from its copy.
func (s *Plan) ReadReviews() (*snapshot.Reviews, error) {
	entries, err := s.W.List(s.Path(review.Dir))
	if err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		present[review.Dir+"/"+entry.Name] = true
	}
	copies := map[string]string{}
	for _, lost := range s.LostFailures() {
		present[lost.File], copies[lost.Path()] = true, lost.Content
	}
	w := s.W.Showing(copies)
	reviews := snapshot.NoReviews(s.Dir)
	for _, phase := range s.Log.Phases {
		if key := phase.Key(); present[review.EvidenceFile(key)] {
			if reviews.Evidences[key], err = read.Evidence(w, s.Dir, key); err != nil {
				return nil, err
			}
		}
		if present[review.PassFile(phase.Key())] {
			if reviews.Passes[phase.Key()], err = read.Pass(w, s.Dir, phase.Key()); err != nil {
				return nil, err
			}
		}
	}
	for _, task := range s.Log.Tasks {
		if present[review.VerdictFile(task.ID)] {
			if reviews.Verdicts[task.ID], err = read.Verdict(w, s.Dir, task.ID); err != nil {
				return nil, err
			}
		}
		if present[review.EvidenceFile(task.ID)] {
			if reviews.Evidences[task.ID], err = read.Evidence(w, s.Dir, task.ID); err != nil {
				return nil, err
			}
		}
	}
	return reviews, nil
}

// OpenWork loads a plan, without its lock, and finds a task's work.
func OpenWork(w *world.World, planDir, id string) (*Plan, *snapshot.Work, error) {
	site, err := locate.Find(w, planDir)
	if err != nil {
		return nil, nil, err
	}
	s, err := Usable(site)
	if err != nil {
		// A rebase may have taken the log away, or left it in conflict.
		return nil, nil, cmp.Or(site.NeedRest(), err)
	}
	work, err := s.FindWork(id)
	// Beside a worktree, a merge of ours may be running; the lock waits for that one.
	if err == nil && work.Worktree == nil {
		err = s.NeedRest()
	}
	return s, work, err
}

// FindWork gathers a task's phase, and finds its work.
func (s *Plan) FindWork(id string, revisions ...string) (*snapshot.Work, error) {
	task, err := s.FindTask(id)
	if err != nil {
		return nil, err
	}
	if err := s.GatherWork(revisions...); err != nil {
		return nil, err
	}
	work := s.Work(task)
	return work, s.ReadUnmerged(work)
}
