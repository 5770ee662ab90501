package approve

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

const artifactForm = "write --artifact spec:<kind>:<path>:<sha256>, or let `approve <spec file>` work it out"

// Transition commits spec-approved for artifacts given as root:kind:path:sha256.
func Transition(w *world.World, specDir, eventType string, references []string) (*Transitioned, error) {
	if !slices.Contains(journal.Types, eventType) {
		return nil, diag.Fail("LIFECYCLE_UNKNOWN_TYPE", "%s is not a type of event", diag.Quoted(eventType)).
			Remedy("use %s", journal.SpecApproved)
	}
	if len(references) == 0 {
		return nil, diag.Fail("USAGE", "no --artifact was given").Remedy(artifactForm)
	}
	var artifacts []journal.Artifact
	for _, reference := range references {
		artifact, refusal := parseArtifact(reference)
		if refusal != nil {
			return nil, refusal.Remedy(artifactForm)
		}
		artifacts = append(artifacts, artifact)
	}
	switch eventType {
	case journal.PhaseComplete:
		return nil, diag.Fail("LIFECYCLE_PLAN_DIR_REQUIRED", "phase-complete comes from the plan's log").
			Remedy("`log update <plan_dir> <phase_file> REVIEW` raises it")
	case journal.PlanClosed:
		return nil, diag.Fail("LIFECYCLE_PLAN_DIR_REQUIRED", "plan-closed comes from the plan's log").
			Remedy("`log close <plan_dir>` raises it")
	case journal.PhaseClosed:
		return nil, diag.Fail("LIFECYCLE_PHASE_KEY_REQUIRED", "phase-closed comes from the plan's log").
			Remedy("`log handoff <plan_dir> <phase_file>` raises it")
	}
	site, err := locate.FindSpecDir(w, specDir, "LIFECYCLE_ARTIFACT_MISSING")
	if err != nil {
		return nil, err
	}
	return (&approval{site: site, artifacts: artifacts}).commit()
}

// parseArtifact lets only the path hold colons.
func parseArtifact(reference string) (journal.Artifact, *diag.Finding) {
	a := journal.Artifact{Revision: 1}
	if parts := strings.Split(reference, ":"); len(parts) >= 4 {
		last := len(parts) - 1
		a.Root, a.Kind, a.Path, a.SHA256 = parts[0], parts[1], strings.Join(parts[2:last], ":"), parts[last]
	}
	switch {
	case slices.Contains([]string{a.Root, a.Kind, a.Path, a.SHA256}, ""):
		return a, diag.Fail("USAGE", "%s is not an artifact", diag.Quoted(reference))
	case a.Root != "spec" && a.Root != "plan":
		return a, diag.Fail("LIFECYCLE_BAD_ARTIFACT_ROOT", "%s is not a root", diag.Quoted(a.Root))
	case !store.IsLocal(a.Path):
		const message = "%s is not a path inside the spec's folder"
		return a, diag.Fail("LIFECYCLE_BAD_ARTIFACT_PATH", message, diag.Quoted(a.Path))
	case len(a.SHA256) != 64 || strings.Trim(a.SHA256, "0123456789abcdef") != "":
		return a, diag.Fail("LIFECYCLE_BAD_ARTIFACT_HASH", "the hash of %s is not 64 lower-case hex digits", a.Path)
	}
	return a, nil
}
