// Package read takes one stored file from the disk to its format.
package read

import (
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
)

// Log returns a folder's log, of any pipeline, or nil when there is none.
func Log(w *world.World, dir string) (*execlog.Log, error) {
	document, err := store.ReadJSON(w, world.Join(dir, execlog.File), execlog.Unparseable, execlog.Recovery)
	if document == nil {
		return nil, err
	}
	log := execlog.View(document)
	if log.Header == nil {
		return nil, log.Misshapen(log.Object, "header", "an object")
	}
	return log, nil
}
