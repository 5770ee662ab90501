// A spec's approval is an event in its journal, which vouches for the spec's hash.
// Approving also edits a spec that calls itself a draft, so the event is for the edited
// text. A text that differs from the last approved one only in formatting is no new approval.

package approve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/events/emit"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// specText is a spec as it was read, and as it is to be approved: no longer calling itself a draft.
type specText struct {
	*store.Source
	approved string
}

// save follows a link, which checkArtifacts has found to stay inside the folder.
func (s *specText) save(w *world.World, folder *store.Folder) error {
	dir, dirErr := w.Resolve(folder.Dir)
	file, fileErr := w.Resolve(s.Path)
	if err := cmp.Or(dirErr, fileErr); err != nil {
		return err
	}
	rel, _ := world.Rel(dir, file)
	return folder.Write(rel, s.approved)
}

func approveSpec(site *locate.Site, file string, spec *specText) (*SpecApproved, error) {
	a := &approval{site: site, spec: spec, artifacts: []journal.Artifact{
		{Root: "spec", Kind: journal.SpecDocument, Path: path.Base(file), SHA256: store.Hash(spec.Raw), Revision: 1},
	}}
	event, err := a.commit()
	if err != nil {
		return nil, err
	}
	result := &SpecApproved{Transitioned: *event, Kind: Spec, File: site.W.Show(file), SHA256: a.artifacts[0].SHA256}
	if !strings.Contains(strings.ToLower(spec.Text), "acceptance criteria") {
		result.Warnings.Add(diag.Warn("spec-criteria", "the spec has no acceptance criteria to plan from").
			In(file).
			Remedy("add `## Acceptance Criteria`, and approve it again"))
	}
	return result, nil
}

// approval is one spec-approved event on its way into the journal.
type approval struct {
	site      *locate.Site
	artifacts []journal.Artifact
	spec      *specText // the first artifact's text; nil when only its hash was given

	journal  *journal.Journal
	event    *journal.Event
	replayed bool
}

func (a *approval) commit() (*Transitioned, error) {
	site := a.site
	err := emit.Commit(site.W, site.Dir, func(folder *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		if err := a.open(j); err != nil {
			return nil, err
		}
		if err := a.findOrAppend(folder); err != nil {
			return nil, err
		}
		err := change.NoteMeanings(site.W, site.Dir, a.journal, a.event)
		if err != nil || a.replayed {
			return nil, err
		}
		return a.journal, nil
	})
	if err != nil {
		return nil, err
	}
	var specs []string
	for _, artifact := range a.artifacts {
		specs = append(specs, site.Path(artifact.Path))
	}
	if err := bindSpec(site.W, specs); err != nil {
		return nil, err
	}
	result := &Transitioned{
		EventSummary: *emit.Summarise(a.event),
		Dispatch:     emit.DispatchOf(site, a.event),
		Replayed:     a.replayed,
		NextActions:  emit.AskForDrain(site, site.Dir, a.journal),
	}
	if !a.replayed {
		result.Superseded = a.journal.SupersededBy(a.event)
	}
	return result, nil
}

// open takes the journal, or starts one, and refuses what it cannot take.
func (a *approval) open(j *journal.Journal) error {
	site := a.site
	if j == nil {
		if vanished := site.VanishedJournal(site.Dir); vanished != nil {
			return vanished.Refusal
		}
		j = journal.New(site.ID(), site.Stored(site.Dir))
	} else if err := j.BelongsTo(site.ID()); err != nil {
		return err
	}
	if err := checkArtifacts(site, a.artifacts); err != nil {
		return err
	}
	if !store.IsSlug(site.ID()) {
		return locate.BadPlanID(site)
	}
	a.journal = j
	return nil
}

func (a *approval) draft() journal.Draft {
	return journal.Draft{Type: journal.SpecApproved, Artifacts: a.artifacts}
}

func (a *approval) findOrAppend(folder *store.Folder) error {
	a.event = cmp.Or(a.lastOfSameMeaning(), a.journal.Replay(a.draft()))
	if a.event != nil {
		a.replayed = true
		return nil
	}
	_, now, err := store.Clock(a.site.W)
	if err != nil {
		return err
	}
	editsSpec := a.spec != nil && a.spec.approved != a.spec.Raw
	if editsSpec {
		a.artifacts[0].SHA256 = store.Hash(a.spec.approved)
		a.event = a.journal.Replay(a.draft())
		a.replayed = a.event != nil
	}
	if !a.replayed {
		a.event, err = a.journal.Append(a.draft(), now)
	}
	if err != nil || !editsSpec {
		return err
	}
	return a.spec.save(a.site.W, folder)
}

// lastOfSameMeaning is the last approval if the spec has at most been reformatted since, or nil.
func (a *approval) lastOfSameMeaning() *journal.Event {
	last := a.journal.Last(journal.SpecApproved, nil)
	if last == nil || a.spec == nil {
		return nil
	}
	isThisSpec := func(artifact journal.Artifact) bool {
		return artifact.Path == a.artifacts[0].Path && a.spec.Is(a.journal.Version(artifact.SHA256))
	}
	if !slices.ContainsFunc(last.Artifacts(), isThisSpec) {
		return nil
	}
	return last
}

func checkArtifacts(site *locate.Site, artifacts []journal.Artifact) error {
	for _, artifact := range artifacts {
		if artifact.Root != "spec" {
			return diag.Fail("LIFECYCLE_BAD_ARTIFACT_ROOT", "an approval vouches only for files of the spec's folder").
				Remedy("use the root spec")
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
