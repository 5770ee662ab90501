package store

import "pocketto/core/base/world"

// WriteProgram is WritePrivate for a new file that can be run.
func WriteProgram(w *world.World, target, content string) error {
	dir := world.Parent(target)
	err := w.MakeDir(dir, world.PrivateDir)
	if err == nil {
		err = w.Replace(target, world.Join(dir, ".tmp-"+NewID()), content, world.PrivateProgram, true)
	}
	return writeFailure(target, err)
}
