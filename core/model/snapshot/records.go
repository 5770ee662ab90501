package snapshot

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/layout"
	"pocketto/core/format/review"
	"pocketto/core/model/history"
)

// Own reports whether a path from the repository's top is one of this plan's
// records: a file of its folder or of its spec's, or the tools' settings for them.
func (s *Ledger) Own(file string) bool {
	// This is asked of every changed file, and world.Join would take most of the time.
	abs := strings.TrimSuffix(s.Top, "/") + "/" + path.Clean(file)
	if store.IsToolSetting(file) {
		return true
	}
	if rel, inside := world.Rel(s.Dir, abs); inside && (s.dedicated(s.Dir) || s.Generated(rel)) {
		return true
	}
	rel, inside := world.Rel(s.Spec.Dir, abs)
	if s.Spec.Dir == "" || !inside {
		return false
	}
	isState := rel == journal.File || rel == journal.MetaFile || rel == journal.MeaningsFile || store.IsScratch(rel)
	return s.dedicated(s.Spec.Dir) || abs == s.Spec.File || isState
}

// dedicated tells a folder made for this plan from one that may also hold code.
func (s *Ledger) dedicated(dir string) bool {
	return dir != s.Root && (path.Base(dir) == s.ID() || world.Within(world.Join(s.Home, store.Artifacts), dir))
}

// Generated reports whether a path from the plan's folder is one that the pipeline writes there.
func (s *Ledger) Generated(rel string) bool {
	first, _, _ := strings.Cut(rel, "/")
	switch first {
	case execlog.File, closeout.File, review.Dir, layout.Dir, layout.Dir + ".md", store.BackupDir:
		return true
	}
	return store.IsScratch(rel) || s.Index != nil && rel == s.Index.SourceName
}

// recordFolders are those of docs/pocket that never hold work.
var recordFolders = []string{"plans", "spec", "learning", "research"}

// IsNote reports a research report or a lesson, which belongs to no plan and is never work.
func IsNote(file string) bool {
	inFolder := func(folder string) bool { return strings.Contains("/"+file, "/"+store.Artifacts+"/"+folder+"/") }
	return inFolder("research") || inFolder("learning")
}

// IsCode reports whether a path from the repository's top is work.
func (s *Snapshot) IsCode(file string) bool { return !s.isRecord(file) && !s.isProfile(file) }

func (s *Ledger) isRecord(file string) bool {
	rooted := "/" + file
	inRecordFolder := strings.Contains(rooted, store.Artifacts) && slices.ContainsFunc(recordFolders, func(folder string) bool {
		return strings.Contains(rooted, "/"+store.Artifacts+"/"+folder+"/")
	})
	return inRecordFolder || strings.HasPrefix(file, store.WorktreeDir+"/") ||
		strings.HasSuffix(rooted, "/"+store.Registration) || s.Own(file)
}

// isProfile reports the file of a learner's profile, which changes in mid-task, unless a task declares it.
func (s *Snapshot) isProfile(file string) bool {
	declares := func(task *execlog.Task) bool { return history.Declares(s.Declared(task), file) }
	return slices.Contains(s.Profiles, file) && !slices.ContainsFunc(s.Log.Tasks, declares)
}
