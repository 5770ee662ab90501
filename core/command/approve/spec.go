// Package approve records the user's approval of a spec or a plan.
package approve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/command/structure"
	"pocketto/core/events/emit"
	"pocketto/core/format/journal"
	"pocketto/core/format/plan"
	"pocketto/core/format/template"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// candidate is a file that is up for approval. For a plan, only the first two are set.
type candidate struct {
	site   *locate.Site
	file   string
	source *store.Source
	doc    *markdown.Document
}

// readCandidate refuses a spec that cannot be approved.
func readCandidate(w *world.World, typed string) (c candidate, err error) {
	if c.site, c.file, err = locate.FindFile(w, typed); err != nil || strings.Contains(c.file, "/"+store.Artifacts+"/plans/") {
		return c, err
	}
	source, err := locate.ReadText(w, c.file, "FILE_NOT_UTF8")
	if err != nil {
		return c, err
	}
	doc, err := markdown.Parse(c.file, source.Text)
	if err != nil || plan.Resembles(doc) {
		return c, err
	}
	if c.source, c.doc = source, doc; strings.TrimSpace(doc.Text) == "" {
		return c, diag.Fail("SPEC_EMPTY", "there is nothing here to approve").In(c.file).Remedy("write the spec first")
	}
	if refusal := template.Unfilled(doc, 0, len(doc.Lines), "SPEC_EMPTY"); refusal != nil {
		return c, refusal
	}
	return c, nil
}

// ApprovalRefusal is why the file itself cannot be approved, or nil. It writes nothing.
func ApprovalRefusal(w *world.World, typed string) error {
	c, err := readCandidate(w, typed)
	if err != nil || c.doc != nil {
		return err
	}
	source, err := locate.ReadPlan(w, c.file)
	if err != nil {
		return err
	}
	return structure.Refusal(c.site, source, structure.Options{Strict: true})
}

// Approve records the user's approval of a spec or of a plan.
func Approve(w *world.World, typed string) (*diag.Report, error) {
	c, err := readCandidate(w, typed)
	if err != nil {
		return nil, err
	}
	site, source, doc, file := c.site, c.source, c.doc, c.file
	if doc == nil {
		return ApprovePlan(site, file)
	}
	spec := &specText{Source: source}
	spec.approved, _ = doc.AsApproved(source.Raw)
	artifacts := []journal.Artifact{{Root: "spec", Kind: journal.SpecDocument, Path: path.Base(file), SHA256: store.Hash(source.Raw), Revision: 1}}
	report, err := commitApproval(site, artifacts, spec)
	if err != nil {
		return nil, err
	}
	report.Data.Set("kind", "spec", "file", w.Show(file), "sha256", artifacts[0].SHA256)
	if !strings.Contains(strings.ToLower(source.Text), "acceptance criteria") {
		report.Warnings.Add(diag.Warn("spec-criteria", "the spec has no acceptance criteria to plan from").In(file).Remedy("add `## Acceptance Criteria`, and approve it again"))
	}
	return report, nil
}

func checkArtifacts(site *locate.Site, artifacts []journal.Artifact) error {
	for _, artifact := range artifacts {
		if artifact.Root != "spec" {
			return diag.Fail("LIFECYCLE_BAD_ARTIFACT_ROOT", "an approval vouches only for files of the spec's folder").Remedy("use the root spec")
		}
		source, err := read.Artifact(site.W, site.Dir, artifact.Path)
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

// specText is a spec as it was read, and as it is to be approved: no longer calling itself a draft.
type specText struct {
	*store.Source
	approved string
}

// save follows a link, which checkArtifacts has found to stay inside the folder.
func (s *specText) save(w *world.World, folder *store.Folder) error {
	dir, dirErr := w.Resolve(folder.Dir)
	file, err := w.Resolve(s.Path)
	if err = cmp.Or(dirErr, err); err != nil {
		return err
	}
	rel, _ := world.Rel(dir, file)
	return folder.Write(rel, s.approved)
}

// commitApproval takes the spec's text, where known, so that formatting alone is no new approval.
func commitApproval(site *locate.Site, artifacts []journal.Artifact, spec *specText) (*diag.Report, error) {
	var event *journal.Event
	var current *journal.Journal
	var superseded []string
	replayed := false
	err := emit.Commit(site.W, site.Dir, func(folder *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		if j == nil {
			if vanished := site.VanishedJournal(site.Dir); vanished != nil {
				return nil, vanished.Refusal
			}
			j = journal.New(site.ID(), site.Stored(site.Dir))
		} else if err := j.BelongsTo(site.ID()); err != nil {
			return nil, err
		}
		if err := checkArtifacts(site, artifacts); err != nil {
			return nil, err
		}
		if !store.IsSlug(site.ID()) {
			return nil, locate.BadPlanID(site)
		}
		draft := journal.Draft{Type: journal.SpecApproved, Artifacts: artifacts}
		current, event = j, j.Replay(draft)
		if last := j.Last(journal.SpecApproved, nil); last != nil && spec != nil && slices.ContainsFunc(last.Artifacts(), func(a journal.Artifact) bool {
			return a.Path == artifacts[0].Path && spec.Is(j.Version(a.SHA256))
		}) {
			event = last
		}
		if replayed = event != nil; replayed {
			return nil, change.NoteMeanings(site.W, site.Dir, j, event)
		}
		_, now, err := store.Clock(site.W)
		if err != nil {
			return nil, err
		}
		edits := spec != nil && spec.approved != spec.Raw
		if edits {
			artifacts[0].SHA256 = store.Hash(spec.approved)
			event = j.Replay(draft)
		}
		if replayed = event != nil; !replayed {
			event, err = j.Append(draft, now)
		}
		if edits && err == nil {
			err = spec.save(site.W, folder)
		}
		if err == nil {
			err = change.NoteMeanings(site.W, site.Dir, j, event)
		}
		if replayed || err != nil {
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
		report.Text.Line("This text is already approved: %s", event.ID())
	} else {
		report.Text.Line("Approved: %s", event.ID())
	}
	for _, id := range superseded {
		report.Text.Line("It supersedes %s.", id)
	}
	report.Data = event.Summary().Set(
		"plan_dir", nil, "dispatch", change.Dispatch(site, event), "replayed", replayed, "superseded", superseded,
		"next_actions", change.NextActions(site, site.Dir, current, &report.Text),
	)
	return report, nil
}
