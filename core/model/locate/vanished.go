package locate

import (
	"path"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/layout"
)

// Vanished is a record that existed and is gone, or wound back.
type Vanished struct {
	Refusal *diag.Finding // says where it is, and how it comes back
	Content string
	Restore []string // our own command for that; nil when it is one of git's
}

// VanishedLog looks for a log that the folder lacks, and is nil for a plan that never started.
func (s *Site) VanishedLog() *Vanished {
	vanished := s.Whereabouts(s.Path(execlog.File), s.Path(layout.IndexFile), s.LostLog())
	if source, _ := s.SourcePlan(nil); vanished != nil && source != "" {
		reset := s.Command("structure", s.Show(source), "--reset")
		vanished.Refusal.Fix += "\nonly to discard the plan's progress: " + reset
	}
	return vanished
}

// WoundBackLog finds a newer log than the one in the folder, or is nil.
func (s *Site) WoundBackLog() *Vanished {
	if lost := s.LostLog(); lost != nil {
		return s.Whereabouts(lost.Path(), s.Path(layout.IndexFile), lost)
	}
	return nil
}

// VanishedJournal looks for a journal that a spec's folder lacks, and is nil when there never was one.
func (s *Site) VanishedJournal(specDir string) *Vanished {
	witness := specDir
	if specs, _ := SpecFiles(s.W, specDir); len(specs) > 0 {
		witness = specs[0]
	}
	vanished := s.Whereabouts(world.Join(specDir, journal.File), witness, s.KeptJournal(specDir))
	if vanished == nil {
		return nil
	}
	// A folder that was copied for new work rightly loses the journal that came along.
	value, _ := jsondoc.Parse(store.Normalise(vanished.Content))
	if old, _ := value.(*jsondoc.Object); old.Child("plan").Text("plan_id") != path.Base(specDir) {
		return nil
	}
	return vanished
}

// KeptJournal is the copy of a journal that a spec's folder has lost, or nil.
func (s *Site) KeptJournal(specDir string) *Lost {
	return s.LostAmong(specDir, s.Kept(specDir, journal.File), func(kept store.Kept, present string) bool {
		return present == "" && s.Continues(kept, present)
	})
}

// Whereabouts prefers git's own copy when that is as new as ours, which may be nil: restoring ours
// would keep a stash from applying. The witness is a file that was committed no later than this one.
func (s *Site) Whereabouts(file, witness string, lost *Lost) *Vanished {
	if s.Git == nil {
		return nil
	}
	what := path.Base(file) + " has vanished"
	if lost != nil && !lost.Missing {
		what = path.Base(file) + " was put back to an earlier version"
	}
	found := func(content, where, command string) *Vanished {
		refusal := diag.Fail("RECORD_VANISHED", "%s; it is in %s", what, where).In(file).
			Remedy("bring it back: %s", command)
		return &Vanished{Refusal: refusal, Content: content}
	}
	// This only chooses a remedy, so a git that fails has no copies.
	copies, _ := s.Git.Copies(s.FromTop(file), s.FromTop(witness))
	for _, held := range copies {
		switch {
		case held.Stash != "" && (lost == nil || lost.Same(held.Content)):
			return found(held.Content, "git's stash", s.Words("git", "stash", "pop", held.Stash))
		case held.Stash == "" && (lost == nil || lost.outdoneBy(held.Content)):
			commit := git.Short(held.Commit)
			restore := s.Words("git", "restore", "--source="+commit, "--", s.Pathspec(file))
			return found(held.Content, "the commit "+commit, restore)
		}
	}
	if lost == nil {
		return nil
	}
	restore := []string{"records", "restore", s.Arg()}
	vanished := found(lost.Content, "the copy that Pocketto keeps in git's folder", s.Command(restore...))
	vanished.Restore = restore
	return vanished
}

// VanishedPlan finds a plan in execution whose whole folder is gone, though no commit deleted it, or is nil.
func VanishedPlan(w *world.World, dir string) *diag.Finding {
	// This only explains a missing plan: the caller's own search reports a project that cannot be read.
	here, _ := At(w, dir)
	if here == nil || here.Git == nil {
		return nil
	}
	for _, folder := range store.KeptFolders(here.Git, execlog.File) {
		if info, _ := w.Stat(folder); info.Exists() {
			continue
		}
		site := *here
		site.Dir = folder
		lost := site.LostLog()
		if lost == nil || !Active(execlog.Parse(lost.Content)) {
			continue
		}
		if !site.Git.Deleted(site.FromTop(lost.Path())) {
			return site.Whereabouts(lost.Path(), lost.Path(), lost).Refusal
		}
	}
	return nil
}
