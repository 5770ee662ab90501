package locate

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/layout"
	"pocketto/core/model/read"
)

func locate(w *world.World, typed string) (string, world.Info, error) {
	abs, err := store.Argument(w, typed)
	if err != nil || typed == "" {
		return abs, world.Info{}, err
	}
	info, err := w.Stat(abs)
	return abs, info, err
}

func typedAt(w *world.World, dir, typed string) (*Site, error) {
	site, err := At(w, dir)
	if err == nil {
		site.Typed = typed
	}
	return site, err
}

// Find resolves a plan's folder. A file stands for its folder, and
// execution-plan/ for the plan's.
func Find(w *world.World, typed string) (*Site, error) {
	dir, info, err := locate(w, typed)
	if err != nil {
		return nil, err
	}
	if !info.Exists() {
		if site := named(w, typed); site != nil {
			return site, nil
		}
		if vanished := VanishedPlan(w, w.Dir); vanished != nil && world.Within(dir, vanished.File) {
			return nil, vanished
		}
		return nil, diag.Fail("NOT_FOUND", "there is no folder %s", diag.Quoted(typed)).
			Remedy("give the plan's folder, such as %s/plans/<date>-<name>", store.Artifacts)
	}
	if !info.IsDir() {
		dir, typed = world.Parent(dir), w.Below(typed, "..")
	}
	if path.Base(dir) == layout.Dir {
		dir, typed = world.Parent(dir), w.Below(typed, "..")
	}
	return typedAt(w, dir, typed)
}

// named is the one plan of this project whose folder has this name, with or without its date, or nil.
func named(w *world.World, name string) *Site {
	here, err := store.Argument(w, ".")
	if err != nil || !store.IsSlug(name) {
		return nil
	}
	sites, _ := Plans(w, here)
	sites = slices.DeleteFunc(sites, func(site *Site) bool {
		date, isName := strings.CutSuffix(site.ID(), "-"+name)
		_, isDate := store.ParseTimestamp(date)
		return site.ID() != name && (!isName || !isDate)
	})
	if len(sites) != 1 {
		return nil
	}
	return sites[0]
}

// FindFile resolves a file, and the folder that it is in.
func FindFile(w *world.World, typed string) (*Site, string, error) {
	file, info, err := locate(w, typed)
	switch {
	case err != nil:
		return nil, "", err
	case !info.Exists():
		return nil, "", diag.Fail("FILE_NOT_FOUND", "there is no file %s", diag.Quoted(typed)).Remedy("check the path")
	case !info.IsFile():
		refusal := diag.Fail("NOT_A_FILE", "this is not a regular file").In(file)
		if inside, _ := w.Stat(world.Join(file, "execution-plan.md")); inside.IsFile() {
			return nil, "", refusal.Remedy("name %s", w.Below(typed, "execution-plan.md"))
		}
		return nil, "", refusal.Remedy("name the Markdown file itself, not its folder")
	}
	site, err := At(w, world.Parent(file))
	return site, file, err
}

// FindSpecDir resolves a spec's folder, refusing anything else with code.
func FindSpecDir(w *world.World, typed, code string) (*Site, error) {
	dir, info, err := locate(w, typed)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, diag.Fail(code, "there is no folder %s", diag.Quoted(typed)).
			Remedy("give the spec's folder, such as %s/spec/<date>-<name>", store.Artifacts)
	}
	return typedAt(w, dir, typed)
}

// FindJournal resolves a spec's folder, and reads the journal that must be there.
func FindJournal(w *world.World, typed string) (*Site, *journal.Journal, error) {
	site, err := FindSpecDir(w, typed, "LIFECYCLE_NOT_FOUND")
	if err != nil {
		return nil, nil, err
	}
	j, err := read.Journal(w, site.Dir)
	if j == nil && err == nil {
		err = NoJournalHere(site)
	}
	return site, j, err
}

// NoJournalHere refuses a folder without a journal.
func NoJournalHere(site *Site) error {
	if vanished := site.VanishedJournal(site.Dir); vanished != nil {
		return vanished.Refusal
	}
	return diag.Fail("LIFECYCLE_NOT_FOUND", "this folder has no %s", journal.File).In(site.Dir).
		Remedy("give the spec's folder; `approve <spec file>` starts its journal")
}

// Plans lists the plan folders of the project that dir is in.
func Plans(w *world.World, dir string) ([]*Site, error) {
	home, err := store.FindHome(w, dir)
	if home == "" {
		return nil, err
	}
	plans := world.Join(home, store.Artifacts, "plans")
	entries, err := w.List(plans)
	if err != nil {
		return nil, err
	}
	model, err := At(w, plans)
	if err != nil {
		return nil, err
	}
	var sites []*Site
	for _, entry := range entries {
		if entry.Kind == "dir" && entry.Name[0] != '.' {
			site := *model
			site.Dir = world.Join(model.Dir, entry.Name)
			site.Typed, sites = site.Arg(), append(sites, &site)
		}
	}
	return sites, nil
}

// Active reports a log that commands may work on, and that is not finished.
func Active(log *execlog.Log) bool {
	return log != nil && log.Generation() == execlog.Pipeline && log.Status() == execlog.InProgress
}

// FindActive resolves a plan's folder or, with none given, finds the one plan
// that the working directory is in, that is in execution or, failing those,
// that has not started. It is nil when there is none.
func FindActive(w *world.World, typed string) (*Site, error) {
	if typed != "" {
		return Find(w, typed)
	}
	here, err := store.Argument(w, ".")
	if err != nil {
		return nil, err
	}
	sites, err := Plans(w, here)
	var running, unstarted []*Site
	for _, site := range sites {
		// A log that cannot be read may well be the active one.
		switch log, err := read.Log(w, site.Dir); {
		case world.Within(site.Dir, here):
			return site, nil
		case Active(log) || err != nil:
			running = append(running, site)
		case log == nil:
			if source, _ := site.SourcePlan(nil); source != "" {
				unstarted = append(unstarted, site)
			}
		}
	}
	if running == nil {
		running = unstarted
	}
	if len(running) > 1 {
		var names []string
		for _, site := range running {
			names = append(names, site.Arg())
		}
		return nil, diag.Fail("AMBIGUOUS_PLAN", "several plans are active: %s", diag.Some(names)).
			With(diag.Details{Plans: names}).
			Remedy("name one")
	}
	if running == nil {
		return nil, err
	}
	return running[0], nil
}
