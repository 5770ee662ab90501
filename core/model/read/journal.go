package read

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/adapter"
	"pocketto/core/format/journal"
)

// Journal returns a spec folder's journal, verified, or nil when there is none.
func Journal(w *world.World, specDir string) (*journal.Journal, error) {
	path := world.Join(specDir, journal.File)
	raw, found, err := store.ReadBytes(w, path)
	if !found || err != nil {
		return nil, err
	}
	j, err := journal.Decode(path, raw)
	if err != nil {
		return nil, err
	}
	meanings, found, err := store.ReadBytes(w, world.Join(specDir, journal.MeaningsFile))
	switch isDamaged := len(diag.Of(err)) > 0; {
	case isDamaged: // the journal stands without it
	case err != nil:
		return nil, err
	case found:
		j.DecodeMeanings(meanings)
	}
	return j, nil
}

// Registration returns a project's adapter, or nil when there is none.
// What is wrong with one is the problem, and never fails a command by itself.
func Registration(w *world.World, root string) (r *adapter.Registration, problem *diag.Finding) {
	path := world.Join(root, store.Registration)
	raw, found, err := store.ReadBytes(w, path)
	if err != nil {
		return nil, adapter.Unreadable(path, err)
	}
	if !found {
		return nil, nil
	}
	return adapter.DecodeRegistration(path, raw)
}
