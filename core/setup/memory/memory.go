// Package memory changes an agent's memory file, AGENTS.md or CLAUDE.md.
package memory

import (
	"cmp"
	"path"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
)

// FindDir is the folder that the user named, or else the working one.
func FindDir(w *world.World, typed string) (string, error) {
	dir := w.Abs(cmp.Or(typed, "."))
	info, err := w.Stat(dir)
	if err == nil && !info.IsDir() {
		err = diag.Fail("NOT_FOUND", "there is no folder %s", diag.Quoted(typed)).
			Remedy("give the folder that holds %s or %s", guide.Agents, guide.Claude)
	}
	return dir, err
}

// CheckName refuses, with code, a value of --file that names no memory file.
func CheckName(name, code string) error {
	if name != "" && name != guide.Agents && name != guide.Claude {
		return diag.Fail(code, "%s is not a memory file", diag.Quoted(name)).
			Remedy("use --file %s for Pi, or %s for Claude Code", guide.Agents, guide.Claude)
	}
	return nil
}

// Editor holds a folder's lock, so that two commands do not edit its memory
// files at once, as an agent's parallel calls would.
type Editor struct {
	w      *world.World
	locked *store.Folder
}

// Edit locks a folder until Close. Of the two guards, it takes the one with a hidden file.
func Edit(w *world.World, dir string) (*Editor, error) {
	locked, err := store.SpecGuard.Lock(w, dir)
	if err != nil {
		return nil, err
	}
	return &Editor{w, locked}, nil
}

// Close gives the lock up.
func (e *Editor) Close() { e.locked.Unlock() }

// Save writes a memory file. CLAUDE.md is often a link to AGENTS.md, so a link
// is followed, but not out of the project.
func (e *Editor) Save(file, content string) error {
	entries, err := e.w.List(e.locked.Dir)
	if err != nil {
		return err
	}
	name := path.Base(file)
	isLink := slices.ContainsFunc(entries, func(entry world.Entry) bool { return entry.Name == name && entry.Kind == "link" })
	if isLink {
		return e.saveThroughLink(file, content)
	}
	return e.locked.Write(name, content)
}

func (e *Editor) saveThroughLink(link, content string) error {
	project, err := store.FindProject(e.w, e.locked.Dir)
	if err != nil {
		return err
	}
	if inside, _ := store.ReallyWithin(e.w, cmp.Or(project.Top, e.locked.Dir), link); !inside {
		return diag.Fail("WRITE_FAILED", "this link leads to no file of the project").In(link).
			Remedy("replace the link with a real file")
	}
	target, err := e.w.Resolve(link)
	if err != nil {
		return err
	}
	return e.w.Replace(target, e.locked.Temporary(), content, world.SharedFile, true)
}
