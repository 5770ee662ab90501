package state

import (
	"path"
	"strings"

	"pocketto/core/closeout"
	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/journal"
	"pocketto/core/layout"
	"pocketto/core/plan"
	"pocketto/core/review"
	"pocketto/core/store"
	"pocketto/core/world"
)

// Spec is where a plan's spec, and so its journal, is.
type Spec struct {
	File       string
	Dir        string        // empty when the path does not resolve
	Unresolved *diag.Finding // a warning that says why
}

// FindSpec resolves the value of a **Spec:** line.
func (s *Site) FindSpec(value string, place diag.Place) (Spec, error) {
	remedy := "write `**Spec:** " + store.Artifacts + "/spec/" + s.ID() + "/<topic>.md` in the plan, naming a file of this project"
	if value == plan.Unknown {
		return Spec{Unresolved: diag.Warn("spec-path", "the plan names no spec").At(place).Remedy("%s", remedy)}, nil
	}
	file, err := s.Locate(s.W, s.Dir, value)
	if file == "" {
		return Spec{Unresolved: diag.Warn("spec-path", "the spec %s is not in this project", diag.Quoted(value)).At(place).Remedy("%s", remedy)}, err
	}
	if info, err := s.W.Stat(file); info.IsDir() || err != nil {
		return Spec{Dir: file}, err
	}
	return Spec{File: file, Dir: world.Parent(file)}, nil
}

// Journal is the plan's journal. Without one, why is a warning that gives the cause.
func (s *Snapshot) Journal() (j *journal.Journal, why *diag.Finding, err error) {
	if s.Spec.Dir != "" {
		if j, err = journal.Read(s.W, s.Spec.Dir); err != nil {
			return nil, nil, err
		}
	}
	if why = s.NoJournal(j); why != nil {
		return nil, why, nil
	}
	return j, nil, nil
}

// NoJournal says why the plan's events cannot go to j, or is nil.
func (s *Snapshot) NoJournal(j *journal.Journal) *diag.Finding {
	missing := func(format string, args ...any) *diag.Finding {
		return diag.Fail("LIFECYCLE_DOCUMENT_MISSING", "no lifecycle event is raised: "+format, args...).AsWarning()
	}
	switch {
	case s.Spec.Dir == "":
		return missing("%s", s.Spec.Unresolved.Message).At(s.Spec.Unresolved.Place).Remedy("%s", s.Spec.Unresolved.Fix)
	case !store.IsSlug(s.ID()):
		return missing("the folder's name is not lower-case words joined by hyphens").In(s.Dir).Remedy("rename it, if an adapter should hear of this plan")
	case j == nil:
		spec := "<spec file>"
		if s.Spec.File != "" {
			spec = s.W.Show(s.Spec.File)
		}
		return missing("the spec has no journal").In(s.Spec.Dir).Remedy("if an adapter should hear of this plan: %s", s.Command("approve", spec))
	case j.PlanID() != s.ID():
		return missing("the spec's journal is that of %s", j.PlanID()).In(j.Source.Path).Remedy("give the plan's folder and the spec's the same name")
	}
	return nil
}

// Own reports whether a path from the repository's top is one of this plan's
// records: a file of its folder or of its spec's.
func (s *Snapshot) Own(file string) bool {
	abs := world.Join(s.Top, file)
	if rel, inside := world.Rel(s.Dir, abs); inside && (s.dedicated(s.Dir) || s.Generated(rel)) {
		return true
	}
	rel, inside := world.Rel(s.Spec.Dir, abs)
	return s.Spec.Dir != "" && inside && (s.dedicated(s.Spec.Dir) || abs == s.Spec.File || rel == journal.File || rel == journal.MetaFile || store.IsScratch(rel))
}

// dedicated tells a folder made for this plan from one that may also hold code.
func (s *Snapshot) dedicated(dir string) bool {
	return dir != s.Root && (path.Base(dir) == s.ID() || world.Within(world.Join(s.Home, store.Artifacts), dir))
}

// Generated reports whether a path from the plan's folder is one that the pipeline writes there.
func (s *Snapshot) Generated(rel string) bool {
	first, _, _ := strings.Cut(rel, "/")
	switch first {
	case execlog.File, closeout.File, review.Dir, layout.Dir, layout.Dir + ".md", store.BackupDir:
		return true
	}
	return store.IsScratch(rel) || s.Index != nil && rel == s.Index.SourceName
}

// IsCode reports whether a path from the repository's top is work, and not a
// record of any plan or spec.
func (s *Snapshot) IsCode(file string) bool {
	rooted := "/" + file
	return !strings.Contains(rooted, "/"+store.Artifacts+"/plans/") && !strings.Contains(rooted, "/"+store.Artifacts+"/spec/") &&
		!strings.HasPrefix(file, store.WorktreeDir+"/") && !strings.HasSuffix(rooted, "/"+store.Registration) && !s.Own(file)
}

// FromTop is a path as git names it.
func (s *Site) FromTop(abs string) string {
	rel, _ := world.Rel(s.Top, abs)
	return rel
}
