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

// Transition commits spec-approved for artifacts given as root:kind:path:sha256.
func Transition(w *world.World, specDir, eventType string, references []string) (*diag.Report, error) {
	if !slices.Contains(journal.Types, eventType) {
		return nil, diag.Fail("LIFECYCLE_UNKNOWN_TYPE", "%s is not a type of event", diag.Quoted(eventType)).Remedy("use %s", journal.SpecApproved)
	}
	artifacts, err := readReferences(references)
	if err != nil {
		return nil, err
	}
	switch eventType {
	case journal.PhaseComplete:
		return nil, diag.Fail("LIFECYCLE_PLAN_DIR_REQUIRED", "phase-complete comes from the plan's log").Remedy("`log update <plan_dir> <phase_file> REVIEW` raises it")
	case journal.PlanClosed:
		return nil, diag.Fail("LIFECYCLE_PLAN_DIR_REQUIRED", "plan-closed comes from the plan's log").Remedy("`log close <plan_dir>` raises it")
	case journal.PhaseClosed:
		return nil, diag.Fail("LIFECYCLE_PHASE_KEY_REQUIRED", "phase-closed comes from the plan's log").Remedy("`log handoff <plan_dir> <phase_file>` raises it")
	}
	site, err := locate.FindSpecDir(w, specDir, "LIFECYCLE_ARTIFACT_MISSING")
	if err != nil {
		return nil, err
	}
	return commitApproval(site, artifacts, nil)
}

func readReferences(references []string) ([]journal.Artifact, error) {
	const form = "write --artifact spec:<kind>:<path>:<sha256>, or let `approve <spec file>` work it out"
	if len(references) == 0 {
		return nil, diag.Fail("USAGE", "no --artifact was given").Remedy(form)
	}
	var artifacts []journal.Artifact
	for _, reference := range references {
		parts := strings.Split(reference, ":")
		if len(parts) < 4 || parts[0] == "" || parts[1] == "" || parts[len(parts)-1] == "" || len(parts) == 4 && parts[2] == "" {
			return nil, diag.Fail("USAGE", "%s is not an artifact", diag.Quoted(reference)).Remedy(form)
		}
		a := journal.Artifact{Root: parts[0], Kind: parts[1], Path: strings.Join(parts[2:len(parts)-1], ":"), SHA256: parts[len(parts)-1], Revision: 1}
		switch {
		case a.Root != "spec" && a.Root != "plan":
			return nil, diag.Fail("LIFECYCLE_BAD_ARTIFACT_ROOT", "%s is not a root", diag.Quoted(a.Root)).Remedy(form)
		case !store.IsLocal(a.Path):
			return nil, diag.Fail("LIFECYCLE_BAD_ARTIFACT_PATH", "%s is not a path inside the spec's folder", diag.Quoted(a.Path)).Remedy(form)
		case len(a.SHA256) != 64 || strings.Trim(a.SHA256, "0123456789abcdef") != "":
			return nil, diag.Fail("LIFECYCLE_BAD_ARTIFACT_HASH", "the hash of %s is not 64 lower-case hex digits", a.Path).Remedy(form)
		}
		artifacts = append(artifacts, a)
	}
	return artifacts, nil
}
