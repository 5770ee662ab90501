package git

import (
	"fmt"
	"path"
	"strings"

	"pocketto/core/base/world"
)

// UndoMerge puts these paths back as HEAD has them, and forgets the merge.
// `git merge --abort` would not do: it needs a MERGE_HEAD, which an early stop
// does not leave, and it discards whatever else has been staged since.
func (r *Repo) UndoMerge(head string, paths []string) error {
	const code = "GIT_MERGE_FAILED"
	if len(paths) == 0 {
		return r.Change(code, "merge", "--quit")
	}
	entries, err := r.entries("HEAD")
	if err != nil {
		return err
	}
	// Deleting comes first, since on a full disk it makes the room for the rest.
	var index, files strings.Builder
	disk := r.disk()
	for _, file := range paths {
		if err := disk.remove(file); err != nil {
			return err
		}
		// Mode 0 drops every stage of a path, whatever the id.
		fmt.Fprintf(&index, "0 %s\t%s\x00", head, file)
	}
	undone := setOf(paths)
	for _, entry := range entries {
		if undone[entry.path] {
			fmt.Fprintf(&index, "%s %s\t%s\x00", entry.mode, entry.id, entry.path)
		}
		if undone[entry.path] && entry.mode != gitlinkMode {
			files.WriteString(entry.path + "\x00")
		}
	}
	if err := r.feed(code, index.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	// Without --force, it replaces nothing that has appeared meanwhile.
	if err := r.feed(code, files.String(), "checkout-index", "--index", "-z", "--stdin"); err != nil {
		return err
	}
	return r.Change(code, "merge", "--quit")
}

// remove also removes the folders that are then empty. A folder with something in it stays.
func (d disk) remove(file string) error {
	// Below a link, the name would be another file's.
	found, err := d.occupant(file)
	if found.Name != file || err != nil {
		return err
	}
	for ; file != "." && err == nil; file = path.Dir(file) {
		err = d.repo.W.Remove(world.Join(d.repo.Top, file))
	}
	if world.Is(err, world.NotEmpty) {
		return nil
	}
	return err
}
