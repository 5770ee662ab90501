// Package document starts a pitch, a spec, a plan or a note from its template.
package document

import (
	"path"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// Kind is a kind of document.
type Kind string

// The documents that `new` starts.
const (
	Pitch    Kind = "pitch"
	Spec     Kind = "spec"
	Plan     Kind = "plan"
	Research Kind = "research"
	Learning Kind = "learning"
)

// Kinds lists them as they are typed.
var Kinds = []string{string(Pitch), string(Spec), string(Plan), string(Research), string(Learning)}

// Started is the result of `new`.
type Started struct {
	diag.Outcome
	Kind    Kind   `json:"kind"`
	File    string `json:"file"`
	Dir     string `json:"dir"`
	Created bool   `json:"created"`
}

// Print says what to do with the file.
func (s *Started) Print(text *diag.Text) {
	if s.Created {
		text.Line("Created %s; replace each <…> in it.", s.File)
	} else {
		text.Line("%s is there already; go on with it.", s.File)
	}
}

// draft is a document about to be started.
type draft struct {
	w                      *world.World
	home, today            string
	id, slug, title        string // id is the dated folder's name, if that was given
	file, template, source string // source is the spec of a plan
	warnings               diag.List
}

// New starts a document from its template. One that is there already is left alone.
func New(w *world.World, typedKind, name string) (*Started, error) {
	kind := Kind(typedKind)
	here, err := store.Argument(w, ".")
	if err != nil {
		return nil, err
	}
	d := &draft{w: w}
	if d.home, err = homeOf(w, here); err != nil {
		return nil, err
	}
	if d.today, err = store.Today(w); err != nil {
		return nil, err
	}
	if err := d.readName(name); err != nil {
		return nil, err
	}
	if err := d.place(kind); err != nil {
		return nil, err
	}
	return d.write(kind)
}

func (d *draft) write(kind Kind) (*Started, error) {
	dir := world.Parent(d.file)
	if err := d.w.MakeDir(dir, world.SharedDir); err != nil {
		return nil, err
	}
	// Of the two guards, this is the one with a hidden file.
	locked, err := store.SpecGuard.Lock(d.w, dir)
	if err != nil {
		return nil, err
	}
	defer locked.Unlock()
	// A journal's entries are never rewritten, so each call starts another.
	stem := strings.TrimSuffix(d.file, ".md")
	for n := 2; kind == Learning && d.exists(d.file); n++ {
		d.file = stem + "-" + strconv.Itoa(n) + ".md"
	}
	result := &Started{Kind: kind, File: d.w.Show(d.file), Dir: d.w.Show(dir), Created: !d.exists(d.file)}
	result.Warnings = d.warnings
	if !result.Created {
		return result, nil
	}
	fill := strings.NewReplacer("{title}", markdown.Plain(d.title), "{date}", d.today, "{spec}", d.source)
	return result, locked.Write(path.Base(d.file), fill.Replace(store.Normalise(d.template)))
}

func (d *draft) exists(file string) bool {
	info, _ := d.w.Stat(file)
	return info.Exists()
}

func (d *draft) under(parts ...string) string {
	return world.Join(d.home, store.Artifacts, path.Join(parts...))
}
