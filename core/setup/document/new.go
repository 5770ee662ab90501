// Package document starts a pitch, a spec, a plan or a note from its template.
package document

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
	"pocketto/core/format/template"
	"pocketto/core/model/locate"
	"pocketto/core/setup/memory"
)

// Kinds is the documents that `new` starts.
var Kinds = []string{"pitch", "spec", "plan", "research", "learning"}

const (
	DateLength = len(time.DateOnly)
	maxSlug    = 60
)

// draft is a document about to be started.
type draft struct {
	w                      *world.World
	home, today            string
	id, slug, title        string // id is the dated folder's name, if that was given
	file, template, source string // source is the spec of a plan
	warnings               diag.List
}

// New starts a document from its template. One that is there already is left alone.
func New(w *world.World, kind, name string) (*diag.Report, error) {
	here, err := store.Argument(w, ".")
	if err != nil {
		return nil, err
	}
	d := &draft{w: w, title: name}
	if d.home, err = HomeOf(w, here); err != nil {
		return nil, err
	}
	if d.today, err = store.Today(w); err != nil {
		return nil, err
	}
	if err := d.place(kind, name); err != nil {
		return nil, err
	}
	dir := world.Parent(d.file)
	if err := w.MakeDir(dir, world.SharedDir); err != nil {
		return nil, err
	}
	locked, err := memory.Lock(w, dir)
	if err != nil {
		return nil, err
	}
	defer locked.Unlock()
	// A journal's entries are never rewritten, so each call starts another.
	for n, stem := 2, strings.TrimSuffix(d.file, ".md"); kind == "learning" && d.exists(d.file); n++ {
		d.file = stem + "-" + strconv.Itoa(n) + ".md"
	}
	report := &diag.Report{Warnings: d.warnings, Data: jsondoc.New("kind", kind, "file", w.Show(d.file), "dir", w.Show(dir), "created", !d.exists(d.file))}
	if !report.Data.Bool("created") {
		report.Text.Line("%s is there already; go on with it.", w.Show(d.file))
		return report, nil
	}
	report.Text.Line("Created %s; replace each <…> in it.", w.Show(d.file))
	fill := strings.NewReplacer("{title}", markdown.Plain(d.title), "{date}", d.today, "{spec}", d.source)
	return report, locked.Write(path.Base(d.file), fill.Replace(store.Normalise(d.template)))
}

// HomeOf is the folder that holds docs/pocket, or will.
func HomeOf(w *world.World, dir string) (string, error) {
	home, err := store.FindHome(w, dir)
	project, projectErr := store.FindProject(w, dir)
	return cmp.Or(home, project.Root), cmp.Or(err, projectErr)
}

func (d *draft) exists(file string) bool {
	info, _ := d.w.Stat(file)
	return info.Exists()
}

func (d *draft) under(parts ...string) string {
	return world.Join(d.home, store.Artifacts, path.Join(parts...))
}

func IsDated(name string) bool {
	_, ok := store.ParseTimestamp(name[:min(len(name), DateLength)])
	return ok && len(name) > DateLength+1 && name[DateLength] == '-'
}

func (d *draft) place(kind, name string) error {
	// A spec or a pitch may be named by its path.
	typed, err := store.Argument(d.w, name)
	if before, rest, found := strings.Cut(typed, "/"+store.Artifacts+"/spec/"); found && err == nil && d.exists(typed) {
		id, file, _ := strings.Cut(rest, "/")
		if d.home, d.id, name = world.Join(before), id, id; file != "" && file != locate.PitchFile {
			d.source = typed
		}
	} else if strings.HasSuffix(name, ".md") || strings.Contains(d.w.Slashed(name), store.Artifacts+"/") {
		return diag.Fail("NOT_FOUND", "there is no %s under %s/spec", diag.Quoted(name), store.Artifacts).Remedy("check the path, or give a name such as dark-mode")
	}
	if IsDated(name) {
		if d.id == "" && store.IsSlug(name) {
			d.id = name
		}
		name = name[DateLength+1:]
	}
	d.slug = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
	if d.title = name; !store.IsSlug(d.slug) || len(d.slug) > maxSlug {
		return diag.Fail("USAGE", "%s cannot name a folder", diag.Quoted(name)).Remedy("give up to %d letters from a to z, digits, spaces and hyphens", maxSlug)
	}
	if name == d.slug {
		d.title = strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "-", " ")
	}
	fresh := cmp.Or(d.id, d.today+"-"+d.slug)
	switch kind {
	case "research":
		d.file, d.template = d.under("research", fresh, "research-report.md"), template.Research
		return nil
	case "learning":
		d.file, d.template = d.under("learning", fresh+".md"), template.Learning
		return nil
	}
	latest, err := d.latestSpecFolder()
	if kind == "plan" && err == nil {
		return d.placePlan(cmp.Or(d.id, latest))
	}
	// A pitch and its spec share a folder, whatever day each is written on.
	if d.id == "" && latest != "" && !d.exists(d.under("spec", latest, journal.File)) {
		fresh = latest
	}
	if d.file, d.template = cmp.Or(d.source, d.under("spec", fresh, d.slug+".md")), template.Spec; kind == "pitch" {
		d.file, d.template = d.under("spec", fresh, locate.PitchFile), template.Pitch
	}
	return err
}

func (d *draft) latestSpecFolder() (string, error) {
	entries, err := d.w.List(d.under("spec"))
	for _, entry := range slices.Backward(entries) {
		if entry.Kind != "file" && IsDated(entry.Name) && entry.Name[DateLength+1:] == d.slug {
			return entry.Name, nil
		}
	}
	return "", err
}

// placePlan gives the plan the name of its spec's folder, which ties the two together.
func (d *draft) placePlan(id string) error {
	specs, err := locate.SpecFiles(d.w, d.under("spec", id))
	if err != nil {
		return err
	}
	if id == "" {
		specs = nil
	}
	switch usual := d.under("spec", id, d.slug+".md"); {
	case d.source != "":
	case slices.Contains(specs, usual):
		d.source = usual
	case len(specs) == 1:
		d.source = specs[0]
	case specs == nil:
		return diag.Fail("NOT_FOUND", "there is no spec called %s to plan from", d.slug).Remedy("give the spec's path, or start one with `new spec %s`", d.slug)
	default:
		return diag.Fail("AMBIGUOUS_SPEC", "several files here could be the spec").In(d.under("spec", id)).Remedy("give the spec's path")
	}
	if !locate.SpecApproved(d.w, d.under("spec", id)) {
		d.warnings.Add(diag.Warn("spec-unapproved", "this text of the spec has not been approved").In(d.source).
			Remedy("ask the user, then: %s", locate.Shell(d.w).Command("approve", d.w.Show(d.source))))
	}
	project, err := store.FindProject(d.w, d.under("spec", id))
	d.file, d.template, d.source = d.under("plans", id, "execution-plan.md"), template.Plan, project.Stored(d.source)
	return err
}
