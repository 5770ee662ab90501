package structure

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/command/change"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
)

func (r *structuring) apply(folder *store.Folder) error {
	if r.Reset && r.rebuilt {
		if err := r.startOver(folder); err != nil {
			return err
		}
	}
	if err := r.moveRetired(folder); err != nil {
		return err
	}
	backups, err := writeLayout(folder, r.changes, func() error { return r.saveLog(folder) })
	r.backups = append(r.backups, backups...)
	if r.Log != nil && err == nil {
		r.KeepTexts()
	}
	return err
}

func (r *structuring) moveRetired(folder *store.Folder) error {
	var moved []string
	for _, file := range r.retired {
		backup, err := folder.Retire(file)
		if err != nil {
			return err
		}
		if backup != "" {
			r.backups = append(r.backups, backup)
			moved = append(moved, file)
		}
	}
	if moved != nil {
		const message = "these no longer count, and were moved to %s/: %s"
		r.Warnings.Add(diag.Warn("reviews-retired", message, store.BackupDir, diag.Some(moved)).In(r.Dir))
	}
	return nil
}

// startOver makes a new log, and clears away the reviews of the run that the old one recorded.
func (r *structuring) startOver(folder *store.Folder) error {
	if err := r.retireAllReviews(); err != nil {
		return err
	}
	if lost := r.LostLog(); lost != nil {
		if err := r.backUpLog(folder, lost.Content); err != nil {
			return err
		}
	}
	if err := folder.Forget(""); err != nil {
		return err
	}
	fresh, err := change.NewLog(r.Site)
	if err != nil {
		return err
	}
	fresh.Arrange(r.Layout.Outlines(), false)
	r.keepStack(fresh)
	r.Log = fresh
	return nil
}

// backUpReplacedLog passes over a log that an interrupted reset has already written.
func (r *structuring) backUpReplacedLog(folder *store.Folder) error {
	old, _, err := store.ReadBytes(r.W, r.Path(execlog.File))
	if err != nil || old == "" || old == r.Log.Encode() {
		return err
	}
	return r.backUpLog(folder, old)
}

func (r *structuring) retireAllReviews() error {
	entries, err := r.W.List(r.Path(review.Dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		isRecord := strings.HasSuffix(entry.Name, ".json") || strings.HasPrefix(entry.Name, "closeout-")
		if entry.Kind == "file" && isRecord {
			r.retired = append(r.retired, review.Dir+"/"+entry.Name)
		}
	}
	r.retired = append(r.retired, closeout.File)
	return nil
}

func (r *structuring) backUpLog(folder *store.Folder, content string) error {
	backup, err := folder.Backup(execlog.File, content)
	r.backups = slices.Insert(r.backups, 0, backup) // the log leads the list
	return err
}

// keepStack gives a log that starts over the branches of the one before.
func (r *structuring) keepStack(fresh *execlog.Log) {
	if r.Log != nil && r.Log.Stacked() {
		fresh.KeepStack(r.Log, r.StackBranch("phase-1"))
	}
}

func (r *structuring) saveLog(folder *store.Folder) error {
	if r.Log == nil {
		return nil
	}
	today, err := store.Today(r.W)
	if err != nil {
		return err
	}
	before := r.Log.Encode()
	r.arrangeLog(today)
	if err := r.bind(today); err != nil {
		return err
	}
	if r.Log.Encode() == before && !r.Reset {
		return nil
	}
	if r.Reset {
		if err := r.backUpReplacedLog(folder); err != nil {
			return err
		}
	}
	return folder.Write(execlog.File, r.Log.Encode())
}

func (r *structuring) arrangeLog(today string) {
	switch {
	case !r.rearrange:
		return
	case r.Reset: // startOver has made the log
	case r.rebuilt:
		r.Log.Rebuild(r.Layout.Outlines())
		r.keepStack(r.Log)
	default:
		before := r.Log.Encode()
		r.Log.Arrange(r.Layout.Outlines(), false)
		// An amendment that was stopped before the index is in the log already.
		if r.Log.Amended() && r.Log.Encode() == before {
			return
		}
	}
	if r.amendment != nil {
		r.Log.AddAmendment(today, *r.amendment)
	}
}
