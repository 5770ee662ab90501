package check

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
)

const maxFolders = 200_000

// target is a plan's or a spec's folder.
type target struct {
	dir    string
	isPlan bool
	source string // the plan's file, when it was named
}

// finder collects targets, each once, in the order of their paths.
type finder struct {
	*run
	targets []target
	seen    map[target]bool
	folders int
}

func (f *finder) add(t target) {
	if path.Base(t.source) == "execution-plan.md" {
		t.source = ""
	}
	if !f.seen[t] {
		f.seen[t], f.targets = true, append(f.targets, t)
	}
}

// projectDir is where a search with no paths starts.
func projectDir(w *world.World) (string, error) {
	here, err := store.Argument(w, ".")
	if err != nil || w.Sandbox {
		return w.Dir, err
	}
	if home, err := store.FindHome(w, here); home != "" || err != nil {
		return home, err
	}
	project, err := store.FindProject(w, here)
	return project.Root, err
}

func (r *run) find(typed []string) ([]target, error) {
	f := &finder{run: r, seen: map[target]bool{}}
	if len(typed) == 0 {
		dir, err := projectDir(r.w)
		if err != nil {
			return nil, err
		}
		typed = []string{dir}
	}
	for _, name := range typed {
		abs := r.w.Abs(name)
		switch info, err := r.w.Stat(abs); {
		case err != nil:
			return nil, err
		case !info.Exists():
			return nil, diag.Fail("NOT_FOUND", "there is no %s", diag.Quoted(name)).Remedy("check the path")
		case !info.IsDir():
			f.file(abs)
		case planOf(abs) != abs:
			f.add(target{dir: planOf(abs), isPlan: true})
		default:
			if err := f.walk(abs, true); err != nil {
				return nil, err
			}
		}
	}
	return f.targets, nil
}

// planOf leads from a generated folder to the plan's own.
func planOf(dir string) string {
	for _, generated := range []string{layout.TasksDir, layout.Dir, review.Dir} {
		if rest, found := strings.CutSuffix(dir, "/"+generated); found {
			return rest
		}
	}
	return dir
}

func conventional(dir, kind string) bool {
	return strings.HasSuffix(path.Dir(dir), "/"+store.Artifacts+"/"+kind)
}

// file takes any file of a plan or spec, as a commit hook passes them.
func (f *finder) file(abs string) {
	dir, name := world.Parent(abs), path.Base(abs)
	switch {
	case planOf(dir) != dir || name == execlog.File || name == "execution-plan.md":
		f.add(target{dir: planOf(dir), isPlan: true})
	case conventional(dir, "spec") || name == journal.File:
		f.add(target{dir: dir})
	case !strings.HasPrefix(name, "execution-plan-phase-") && f.resemblesPlan(abs):
		f.add(target{dir: dir, isPlan: true, source: abs})
	case conventional(dir, "plans"):
		f.add(target{dir: dir, isPlan: true})
	default:
		f.add(target{dir: dir, isPlan: true, source: abs})
	}
}

func (f *finder) resemblesPlan(file string) bool {
	source, _ := store.Read(f.w, file, "")
	if source == nil {
		return false
	}
	doc, _ := markdown.Parse(file, source.Text)
	return doc != nil && plan.Resembles(doc)
}

// walk follows no link, and passes over dependencies, hidden folders and other checkouts of the repository.
func (f *finder) walk(dir string, first bool) error {
	f.folders++
	if f.folders > maxFolders {
		return diag.Fail("LIMIT_EXCEEDED", "there are more than the limit of 200,000 folders to search").
			Remedy("name the folders to check")
	}
	entries, err := f.w.List(dir)
	if err != nil {
		// Elsewhere, a folder that cannot be listed is not ours to complain of.
		if first || strings.Contains(dir, "/"+store.Artifacts) {
			f.failed(err, "unreadable")
		}
		return f.aborted
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry world.Entry) bool { return entry.Name == name })
	}
	switch {
	case !first && has(".git") && f.isWorktree(dir):
		return nil
	case conventional(dir, "plans") || has("execution-plan.md") || has(layout.Dir) && has(execlog.File):
		f.add(target{dir: dir, isPlan: true})
	case conventional(dir, "spec") || first && has(journal.File):
		f.add(target{dir: dir})
	}
	if conventional(dir, "plans") || conventional(dir, "spec") {
		return nil
	}
	for _, entry := range entries {
		child := world.Join(dir, entry.Name)
		switch {
		case entry.Name[0] == '.' || entry.Name == "node_modules":
		case entry.Kind == "dir":
			if err := f.walk(child, false); err != nil {
				return err
			}
		case entry.Kind == "link" && mayBeOurFolder(child):
			f.report(diag.Warn("unreadable", "this link was not followed").In(child).
				Remedy("name it on the command line, or put the folder itself here"))
		case conventional(child, "plans") && path.Ext(child) == ".md" && f.resemblesPlan(child):
			f.add(target{dir: dir, isPlan: true, source: child})
		}
	}
	return nil
}

// mayBeOurFolder goes by the path alone, since a link is not followed.
func mayBeOurFolder(link string) bool {
	amongRecords := strings.Contains(link+"/", "/"+store.Artifacts+"/")
	return conventional(link, "plans") || conventional(link, "spec") || amongRecords && path.Ext(link) == ""
}

func (f *finder) isWorktree(dir string) bool {
	link, _ := f.w.Read(world.Join(dir, ".git"), 8192)
	return strings.Contains(link, "/worktrees/")
}
