package read

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// Artifact reads a regular file that really lies below root. It need not be text.
func Artifact(w *world.World, root, rel string) (source store.Source, err error) {
	file := world.Join(root, w.Slashed(rel))
	info, err := w.Stat(file)
	if err == nil && !info.IsFile() {
		return source, diag.Fail("LIFECYCLE_ARTIFACT_MISSING",
			"an event must vouch for this file, and there is no such regular file").
			In(file).Remedy("check the path; `structure` restores a lost phase file")
	}
	inside, content := false, ""
	if err == nil {
		inside, err = store.ReallyWithin(w, root, file)
	}
	if err == nil && !inside {
		return source, diag.Fail("LIFECYCLE_ARTIFACT_ESCAPE", "this is a link to a file outside its folder").
			In(file).Remedy("put the file itself there")
	}
	if err == nil {
		content, _, err = store.ReadBytes(w, file)
	}
	if err != nil && diag.Of(err) == nil {
		return source, diag.Fail("LIFECYCLE_ARTIFACT_IO", "cannot read this: %v", err).In(file).Because(err).
			Remedy("remove the cause and repeat the command")
	}
	return store.Source{Path: file, Raw: content, Text: store.Normalise(content)}, err
}
