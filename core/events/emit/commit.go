// Package emit changes a spec's journal, under its lock.
package emit

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
	"pocketto/core/model/read"
)

// Commit locks a spec's folder, and lets change work on the journal as it then
// is, or on nil when there is none. It saves the journal that change returns.
func Commit(w *world.World, specDir string, change func(*store.Folder, *journal.Journal) (*journal.Journal, error)) error {
	folder, err := store.SpecGuard.Lock(w, specDir)
	if err != nil {
		return err
	}
	defer folder.Unlock()
	j, err := read.Journal(w, specDir)
	if err != nil {
		return err
	}
	changed, err := change(folder, j)
	if changed != nil && err == nil {
		j, err = changed, saveJournal(folder, changed)
	}
	if j == nil || err != nil {
		return err
	}
	// These come second, so a repeat that finds its event committed may still have them to write.
	meanings, isNew := j.EncodeMeanings()
	if !isNew {
		return nil
	}
	return folder.Write(journal.MeaningsFile, meanings)
}

func saveJournal(folder *store.Folder, j *journal.Journal) error {
	err := folder.Write(journal.File, j.Encode())
	if failure := diag.Of(err).Lead(); failure != nil {
		failure.Code = "LIFECYCLE_PERSISTENCE"
	}
	return err
}
