package structure

import (
	"path"

	"pocketto/core/base/store"
	"pocketto/core/format/layout"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// compare finds what it takes to bring the plan's folder in line with the layout.
func (r *structuring) compare(site *locate.Site, policy layout.Policy) (*layout.Changes, error) {
	existing, err := read.Generated(site.W, site.Dir, &r.Layout)
	if err != nil {
		return nil, err
	}
	return r.Layout.Compare(existing, site.Dir, r.Index, policy), nil
}

// writeLayout makes the changes and returns the backups of what it replaced. Commit
// runs just before the index is written, so that a crash is seen as a change
// that is still to be made.
func writeLayout(folder *store.Folder, changes *layout.Changes, commit func() error) (backups []string, err error) {
	keep := func(backup string, err error) error {
		if backup != "" {
			backups = append(backups, backup)
		}
		return err
	}
	for _, file := range changes.Removals {
		if err := keep(folder.Retire(file)); err != nil {
			return nil, err
		}
	}
	for _, w := range changes.Writes {
		if w.Old != "" {
			if err := keep(folder.Backup(w.File, w.Old)); err != nil {
				return nil, err
			}
		}
		switch {
		case w.File == layout.IndexFile:
			if err := commit(); err != nil {
				return nil, err
			}
			return backups, folder.Write(w.File, w.Content)
		case path.Dir(w.File) == layout.TasksDir:
			err = folder.WriteDerived(w.File, w.Content)
		default:
			err = folder.Write(w.File, w.Content)
		}
		if err != nil {
			return nil, err
		}
	}
	return backups, commit()
}
