package locate

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
	"pocketto/core/format/plan"
	"pocketto/core/model/read"
	"pocketto/core/model/snapshot"
)

func BadPlanID(site *Site) error {
	return diag.Fail("LIFECYCLE_BAD_PLAN_ID", "a spec's folder must be named with lower-case words joined by hyphens").
		In(site.Dir).
		Remedy("move the spec to a folder such as %s/spec/2026-03-02-dark-mode", store.Artifacts)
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
	j, _ := read.Journal(w, dir)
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
		findings.Add(diag.Fail("STALE_ARTIFACT", "%s %s since %s", artifact.Path, what, event.ID()).
			At(j.Where(event.Object, "artifact_refs")))
	}
	return findings
}

// FindSpec resolves the value of a **Spec:** line.
func (s *Site) FindSpec(value string, place diag.Place) (snapshot.Spec, error) {
	remedy := "write `**Spec:** " + store.Artifacts + "/spec/" + s.ID() + "/<topic>.md` in the plan, naming a file of this project"
	if value == plan.Unknown {
		return snapshot.Spec{Unresolved: diag.Warn("spec-path", "the plan names no spec").At(place).
			Remedy("%s", remedy)}, nil
	}
	file, err := s.Locate(s.W, s.Dir, value)
	if file == "" {
		missing := diag.Warn("spec-path", "the spec %s is not in this project", diag.Quoted(value))
		return snapshot.Spec{Unresolved: missing.At(place).Remedy("%s", remedy)}, err
	}
	if info, err := s.W.Stat(file); info.IsDir() || err != nil {
		return snapshot.Spec{Dir: file}, err
	}
	return snapshot.Spec{File: file, Dir: world.Parent(file)}, nil
}
