// Package read takes one stored file from the disk to its format.
package read

import (
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
)

// Log returns a folder's log, of any pipeline, or nil when there is none.
func Log(w *world.World, dir string) (*execlog.Log, error) {
	path := world.Join(dir, execlog.File)
	raw, found, err := store.ReadBytes(w, path)
	if !found || err != nil {
		return nil, err
	}
	return execlog.Decode(path, raw)
}

// Closeout returns a plan's closeout, which is empty until a phase has closed.
func Closeout(w *world.World, planDir string) (*closeout.Closeout, error) {
	path := world.Join(planDir, closeout.File)
	raw, _, err := store.ReadBytes(w, path)
	if err != nil {
		return nil, err
	}
	return closeout.Decode(path, raw)
}

// Index returns the index of a plan's folder, or nil.
func Index(w *world.World, planDir string) (*layout.Index, error) {
	path := world.Join(planDir, layout.IndexFile)
	raw, found, err := store.ReadBytes(w, path)
	if !found || err != nil {
		return nil, err
	}
	return layout.DecodeIndex(path, raw), nil
}

// Generated returns what a plan's folder now holds of the files that a layout generates.
func Generated(w *world.World, planDir string, wanted *layout.Layout) (layout.Existing, error) {
	folder, err := w.Stat(world.Join(planDir, layout.Dir))
	if err != nil || !folder.Exists() {
		return layout.Existing{}, err
	}
	files := map[string]string{}
	for _, file := range wanted.Files() {
		raw, found, err := store.ReadBytes(w, world.Join(planDir, file))
		if err != nil {
			return layout.Existing{}, err
		}
		if found {
			files[file] = raw
		}
	}
	return layout.Existing{HasFolder: true, Files: files}, nil
}
