package state

import (
	"strings"

	"pocketto/core/diag"
	"pocketto/core/journal"
	"pocketto/core/plan"
	"pocketto/core/store"
	"pocketto/core/world"
)

// Spec is where a plan's spec, and so its journal, is.
type Spec struct {
	File       string
	Dir        string        // empty when the path does not resolve
	Unresolved *diag.Finding // a warning that says why
}

// PitchFile is the name of a pitch, in its spec's folder.
const PitchFile = "pitch-exploration.md"

// SpecFiles lists the files of a spec's folder that could be the spec.
func SpecFiles(w *world.World, dir string) (files []string, err error) {
	entries, err := w.List(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name, ".md") && entry.Name != PitchFile {
			files = append(files, world.Join(dir, entry.Name))
		}
	}
	return files, err
}

// SpecApproved reports whether a spec's folder has an approval, and its files are still as approved.
func SpecApproved(w *world.World, dir string) bool {
	j, _ := journal.Read(w, dir)
	approval := j.Last(journal.SpecApproved, nil)
	return approval != nil && len(StaleArtifacts(w, j, approval, dir)) == 0
}

// StaleArtifacts refuses the files below root that are no longer as an event found them.
func StaleArtifacts(w *world.World, j *journal.Journal, event *journal.Event, root string) diag.List {
	var findings diag.List
	artifacts := event.Artifacts()
	for _, artifact := range artifacts[:min(len(artifacts), 20)] {
		what := "is missing"
		if store.IsLocal(artifact.Path) {
			if raw, found, _ := store.ReadBytes(w, world.Join(root, artifact.Path)); found {
				source := &store.Source{Path: artifact.Path, Raw: raw, Text: store.Normalise(raw)}
				if source.Is(j.Version(artifact.SHA256)) {
					continue
				}
				what = "has changed"
			}
		}
		findings.Add(diag.Fail("STALE_ARTIFACT", "%s %s since %s", artifact.Path, what, event.ID()).At(j.Where(event.Object, "artifact_refs")))
	}
	return findings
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
func (s *Plan) Journal() (j *journal.Journal, why *diag.Finding, err error) {
	if s.Spec.Dir != "" {
		if j, err = journal.Read(s.W, s.Spec.Dir); err != nil {
			return nil, nil, err
		}
	}
	if j == nil {
		// An adapter would never hear of an event that is left out now.
		if vanished := s.LostJournal(); vanished != nil && s.Registered() {
			return nil, nil, vanished.Refusal
		}
	}
	if why = s.NoJournal(j); why != nil {
		return nil, why, nil
	}
	return j, nil, nil
}

// NoJournal says why the plan's events cannot go to j, or is nil.
func (s *Plan) NoJournal(j *journal.Journal) *diag.Finding {
	missing := func(format string, args ...any) *diag.Finding {
		return diag.Fail("LIFECYCLE_DOCUMENT_MISSING", "no lifecycle event is raised: "+format, args...).AsWarning()
	}
	switch {
	case s.Spec.Dir == "":
		return missing("%s", s.Spec.Unresolved.Message).At(s.Spec.Unresolved.Place).Remedy("%s", s.Spec.Unresolved.Fix)
	case !store.IsSlug(s.ID()):
		return missing("the folder's name is not lower-case words joined by hyphens").In(s.Dir).Remedy("rename it, if an adapter should hear of this plan")
	case j == nil:
		if vanished := s.LostJournal(); vanished != nil {
			return missing("the spec has no journal: %s", vanished.Refusal.Message).In(s.Spec.Dir).Remedy("%s", vanished.Refusal.Fix)
		}
		spec := "<spec file>"
		if s.Spec.File != "" {
			spec = s.Show(s.Spec.File)
		}
		return missing("the spec has no journal").In(s.Spec.Dir).Remedy("if an adapter should hear of this plan: %s", s.Command("approve", spec))
	case j.PlanID() != s.ID():
		return missing("the spec's journal is that of %s", j.PlanID()).In(j.Source.Path).Remedy("give the plan's folder and the spec's the same name")
	}
	return nil
}
