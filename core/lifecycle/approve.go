// Package lifecycle holds the commands on a spec's folder: approving it,
// bringing the log in line with its journal, and its adapter's data.
package lifecycle

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/journal"
	"pocketto/core/markdown"
	"pocketto/core/plan"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/workflow"
	"pocketto/core/world"
)

// Approve records the user's approval of a spec or of a plan.
func Approve(w *world.World, typed string) (*diag.Report, error) {
	site, file, err := state.FindFile(w, typed)
	if err != nil {
		return nil, err
	}
	if strings.Contains(file, "/"+store.Artifacts+"/plans/") {
		return workflow.ApprovePlan(site, file)
	}
	source, err := store.Read(w, file, "FILE_NOT_UTF8")
	if source == nil {
		return nil, err
	}
	doc, err := markdown.Parse(file, source.Text)
	if err != nil {
		return nil, err
	}
	if plan.Resembles(doc) {
		return workflow.ApprovePlan(site, file)
	}
	if strings.TrimSpace(source.Text) == "" {
		return nil, diag.Fail("SPEC_EMPTY", "there is nothing here to approve").In(file).Remedy("write the spec first")
	}
	artifact := journal.Artifact{Root: "spec", Kind: journal.SpecDocument, Path: path.Base(file), SHA256: store.Hash(source.Raw), Revision: 1}
	report, err := commitApproval(site, []journal.Artifact{artifact}, source)
	if err != nil {
		return nil, err
	}
	report.Data.Set("kind", "spec", "file", w.Show(file), "sha256", artifact.SHA256)
	if line, at, status := doc.Label("Status"); strings.EqualFold(status, "draft") {
		report.Warnings.Add(diag.Warn("spec-draft", "the approved text still calls itself a draft").At(doc.At(line, at)).Remedy("write `**Status:** approved`, and approve it again"))
	}
	if !strings.Contains(strings.ToLower(source.Text), "acceptance criteria") {
		report.Warnings.Add(diag.Warn("spec-criteria", "the spec has no acceptance criteria to plan from").In(file).Remedy("add `## Acceptance Criteria`, and approve it again"))
	}
	return report, nil
}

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
	site, err := state.FindSpecDir(w, specDir, "LIFECYCLE_ARTIFACT_MISSING")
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

func checkArtifacts(site *state.Site, artifacts []journal.Artifact) error {
	for _, artifact := range artifacts {
		if artifact.Root != "spec" {
			return diag.Fail("LIFECYCLE_BAD_ARTIFACT_ROOT", "an approval vouches only for files of the spec's folder").Remedy("use the root spec")
		}
		source, err := workflow.ReadArtifact(site.W, site.Dir, artifact.Path)
		if err != nil {
			return err
		}
		if store.Hash(source.Raw) != artifact.SHA256 {
			stale := diag.Fail("LIFECYCLE_ARTIFACT_STALE", "this file does not have the hash given").In(source.Path)
			if source.HasHash(artifact.SHA256) {
				stale.Message += "; only its line ends or byte order mark differ"
			}
			return stale.Remedy("%s", site.Command("approve", site.W.Show(source.Path)))
		}
	}
	return nil
}

func badPlanID(site *state.Site) error {
	return diag.Fail("LIFECYCLE_BAD_PLAN_ID", "a spec's folder must be named with lower-case words joined by hyphens").In(site.Dir).
		Remedy("move the spec to a folder such as %s/spec/2026-03-02-dark-mode", store.Artifacts)
}

// commitApproval takes the spec's text, where known, so that a change of line ends alone is no new approval.
func commitApproval(site *state.Site, artifacts []journal.Artifact, spec *store.Source) (*diag.Report, error) {
	var event *journal.Event
	var current *journal.Journal
	var superseded []string
	replayed := false
	err := journal.Commit(site.W, site.Dir, func(_ *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		if j == nil {
			j = journal.New(site.ID(), site.Stored(site.Dir))
		} else if err := j.BelongsTo(site.ID()); err != nil {
			return nil, err
		}
		if err := checkArtifacts(site, artifacts); err != nil {
			return nil, err
		}
		if !store.IsSlug(site.ID()) {
			return nil, badPlanID(site)
		}
		draft := journal.Draft{Type: journal.SpecApproved, Artifacts: artifacts}
		current, event = j, j.Replay(draft)
		if last := j.Last(journal.SpecApproved, nil); last != nil && spec != nil && slices.ContainsFunc(last.Artifacts(), func(a journal.Artifact) bool {
			return a.Path == artifacts[0].Path && spec.HasHash(a.SHA256)
		}) {
			event = last
		}
		if replayed = event != nil; replayed {
			return nil, nil
		}
		_, now, err := store.Clock(site.W)
		if err != nil {
			return nil, err
		}
		if event, err = j.Append(draft, now); err != nil {
			return nil, err
		}
		for _, earlier := range j.Events {
			if earlier.Delivery().Text("superseded_by") == event.ID() {
				superseded = append(superseded, earlier.ID())
			}
		}
		return j, nil
	})
	if err != nil {
		return nil, err
	}
	report := &diag.Report{}
	if replayed {
		report.Text.Line("This text is already approved: %s (%s)", event.ID(), event.Status())
	} else {
		report.Text.Line("Approved: %s", event.ID())
	}
	for _, id := range superseded {
		report.Text.Line("It supersedes %s, which was not delivered.", id)
	}
	report.Data = event.Summary().Set(
		"plan_dir", nil, "dispatch", workflow.Dispatch(site, event), "replayed", replayed, "superseded", superseded,
		"next_actions", workflow.NextActions(site, site.Dir, current, &report.Text),
	)
	return report, nil
}
