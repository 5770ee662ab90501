// Package locate finds the folder of a plan or a spec, and the records that have vanished from one.
package locate

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/model/read"
	"pocketto/core/model/snapshot"
)

// Site is a folder, with the means to read it and the project around it.
type Site struct {
	snapshot.Location
	W   *world.World
	Git *git.Repo // nil outside a repository
}

// At is the site of a folder that exists.
func At(w *world.World, dir string) (*Site, error) {
	project, err := store.FindProject(w, dir)
	if err != nil {
		return nil, err
	}
	if project.Top == "" {
		// The path may reach the repository through a link.
		if resolved, err := w.Resolve(dir); err == nil && resolved != dir {
			if other, err := store.FindProject(w, resolved); err == nil && other.Top != "" {
				dir, project = resolved, other
			}
		}
	}
	site := &Site{W: w}
	site.Location = snapshot.Location{Project: project, Shell: Shell(w), Dir: dir, Typed: w.Show(dir), WorkingDir: w.Dir}
	if project.Top != "" {
		site.Git = &git.Repo{W: w, Top: project.Top}
	}
	return site, nil
}

// Shell names the running program in the shortest way that will start it again.
func Shell(w *world.World) diag.Shell {
	program := []string{w.Program}
	switch dir := world.Parent(w.Program); {
	case w.Program == "":
		program[0] = "pocketto"
	case strings.HasSuffix(w.Program, ".js"):
		program = []string{"node", w.Program}
	// npm puts node_modules/.bin on PATH only while it runs a script.
	case !strings.Contains(dir, "/node_modules/") && slices.Contains(w.SearchPath(), dir):
		program[0] = strings.TrimSuffix(path.Base(w.Program), ".exe")
	}
	return diag.Shell{Program: program, Windows: w.Windows}
}

// LogPath is the log's path as the caller would spell it.
func (s *Site) LogPath() string { return s.W.Below(s.Typed, execlog.File) }

// Registered reports whether the project has an adapter registration, valid or not.
func (s *Site) Registered() bool {
	info, _ := s.W.Stat(world.Join(s.Root, store.Registration))
	return info.Exists()
}

// Head is the current commit; empty outside a repository or before its first commit.
func (s *Site) Head() (string, error) {
	if s.Git == nil {
		return "", nil
	}
	ids, err := s.Git.Commits("HEAD")
	return ids["HEAD"], err
}

// SourcePlan finds the plan that the folder was made from, or is empty.
func (s *Site) SourcePlan(index *layout.Index) (string, error) {
	entries, err := s.W.List(s.Dir)
	var names []string
	for _, entry := range entries {
		if name := entry.Name; entry.Kind != "dir" && (strings.HasSuffix(name, ".md") || index != nil && name == index.SourceName) {
			names = append(names, name)
		}
	}
	if index != nil && slices.Contains(names, index.SourceName) {
		return s.Path(index.SourceName), nil
	}
	if slices.Contains(names, "execution-plan.md") {
		return s.Path("execution-plan.md"), nil
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		startsWith := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		return strings.EqualFold(name, "README.md") ||
			slices.ContainsFunc([]string{"closeout", "AGENTS", "CLAUDE", "execution-plan-phase-"}, startsWith)
	})
	// Beside an index that names its source, another file is not that source.
	if len(names) == 0 || index != nil && index.SourceName != "" {
		return "", err
	}
	if len(names) > 1 {
		return "", diag.Fail("AMBIGUOUS_SOURCE_PLAN", "any of these could be the plan: %s", diag.Some(names)).In(s.Dir).
			Remedy("run `structure` on the right one, or name it execution-plan.md")
	}
	return s.Path(names[0]), nil
}

// ReadPlan reads the text of a plan.
func ReadPlan(w *world.World, file string) (*store.Source, error) {
	return ReadText(w, file, "PLAN_NOT_UTF8")
}

// ReadText reads a file that must be there, refusing text that is not UTF-8 with code.
func ReadText(w *world.World, file, code string) (*store.Source, error) {
	source, err := store.Read(w, file, code)
	if source == nil && err == nil {
		return nil, diag.Fail("FILE_NOT_FOUND", "there is no such file").In(file).Remedy("check the path")
	}
	return source, err
}

// ReadLog reads a log of any pipeline, which must be there.
func (s *Site) ReadLog() (*execlog.Log, error) {
	log, err := read.Log(s.W, s.Dir)
	if log == nil && err == nil {
		if vanished := s.VanishedLog(); vanished != nil {
			return nil, vanished.Refusal
		}
		return nil, diag.Fail("NO_LOG", "this plan has no log").In(s.Dir).Remedy("%s", s.Command("log", "init", s.Arg()))
	}
	return log, err
}

// Usable refuses a log of another pipeline, a damaged one, and an abandoned plan.
func (s *Site) Usable(log *execlog.Log) error {
	if refusal := log.Current(); refusal != nil {
		return refusal
	}
	if log.Status() == execlog.Abandoned {
		return diag.Fail("PLAN_ABANDONED", "this plan was abandoned: %s", log.Header.Text("abandoned_reason")).
			At(log.Where(log.Header, "status")).
			Remedy("to take it up again: %s", s.Command("abandon", s.Arg(), "--undo"))
	}
	return nil
}
