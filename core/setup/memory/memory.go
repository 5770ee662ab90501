// Package memory changes an agent's memory file, AGENTS.md or CLAUDE.md.
package memory

import (
	"cmp"
	"path"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
)

func Folder(w *world.World, typed string) (string, error) {
	dir := w.Abs(cmp.Or(typed, "."))
	info, err := w.Stat(dir)
	if err == nil && !info.IsDir() {
		err = diag.Fail("NOT_FOUND", "there is no folder %s", diag.Quoted(typed)).Remedy("give the folder that holds %s or %s", guide.Agents, guide.Claude)
	}
	return dir, err
}

// Lock keeps two commands from editing a folder's files at once, as an agent's
// parallel calls would. Of the two guards, it takes the one with a hidden file.
func Lock(w *world.World, dir string) (*store.Folder, error) { return store.SpecGuard.Lock(w, dir) }

func CheckName(name, code string) error {
	if name != "" && name != guide.Agents && name != guide.Claude {
		return diag.Fail(code, "%s is not a memory file", diag.Quoted(name)).Remedy("use --file %s for Pi, or %s for Claude Code", guide.Agents, guide.Claude)
	}
	return nil
}

// Save writes a memory file. CLAUDE.md is often a link to AGENTS.md, so a link
// is followed, but not out of the project.
func Save(w *world.World, locked *store.Folder, file, content string) error {
	entries, err := w.List(locked.Dir)
	for _, entry := range entries {
		if entry.Kind != "link" || entry.Name != path.Base(file) {
			continue
		}
		project, err := store.FindProject(w, locked.Dir)
		if err != nil {
			return err
		}
		if inside, _ := store.ReallyWithin(w, cmp.Or(project.Top, locked.Dir), file); !inside {
			return diag.Fail("WRITE_FAILED", "this link leads to no file of the project").In(file).Remedy("replace the link with a real file")
		}
		target, err := w.Resolve(file)
		if err != nil {
			return err
		}
		return w.Replace(target, locked.Temporary(), content, world.SharedFile, true)
	}
	if err != nil {
		return err
	}
	return locked.Write(path.Base(file), content)
}
