package document

import (
	"cmp"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
	"pocketto/core/format/template"
	"pocketto/core/model/locate"
)

const learningFolder = "learning"

// LearningDir is the folder of the learning journal of the project around dir.
func LearningDir(w *world.World, dir string) (string, error) {
	home, err := homeOf(w, dir)
	return world.Join(home, store.Artifacts, learningFolder), err
}

// homeOf is the folder that holds docs/pocket, or will.
func homeOf(w *world.World, dir string) (string, error) {
	home, err := store.FindHome(w, dir)
	project, projectErr := store.FindProject(w, dir)
	return cmp.Or(home, project.Root), cmp.Or(err, projectErr)
}

// place chooses the draft's file and template.
func (d *draft) place(kind Kind) error {
	folder := cmp.Or(d.id, d.today+"-"+d.slug)
	switch kind {
	case Research:
		d.file, d.template = d.under("research", folder, "research-report.md"), template.Research
		return nil
	case Learning:
		d.file, d.template = d.under(learningFolder, folder+".md"), template.Learning
		return nil
	case Pitch, Spec, Plan:
	}
	latest, err := d.latestSpecFolder()
	if err != nil {
		return err
	}
	if kind == Plan {
		return d.placePlan(cmp.Or(d.id, latest))
	}
	// A pitch and its spec share a folder, whatever day each is written on.
	if d.id == "" && latest != "" && !d.exists(d.under("spec", latest, journal.File)) {
		folder = latest
	}
	if kind == Pitch {
		d.file, d.template = d.under("spec", folder, locate.PitchFile), template.Pitch
	} else {
		d.file, d.template = cmp.Or(d.source, d.under("spec", folder, d.slug+".md")), template.Spec
	}
	return nil
}

func (d *draft) latestSpecFolder() (string, error) {
	entries, err := d.w.List(d.under("spec"))
	for _, entry := range slices.Backward(entries) {
		date, slug := CutDate(entry.Name)
		if entry.Kind != "file" && date != "" && slug == d.slug {
			return entry.Name, nil
		}
	}
	return "", err
}

// placePlan gives the plan the name of its spec's folder, which ties the two together.
func (d *draft) placePlan(id string) error {
	specs, err := locate.SpecFiles(d.w, d.under("spec", id))
	if err != nil {
		return err
	}
	if id == "" {
		specs = nil
	}
	switch usual := d.under("spec", id, d.slug+".md"); {
	case d.source != "":
	case slices.Contains(specs, usual):
		d.source = usual
	case len(specs) == 1:
		d.source = specs[0]
	case specs == nil:
		return diag.Fail("NOT_FOUND", "there is no spec called %s to plan from", d.slug).
			Remedy("give the spec's path, or start one with `new spec %s`", d.slug)
	default:
		return diag.Fail("AMBIGUOUS_SPEC", "several files here could be the spec").In(d.under("spec", id)).
			Remedy("give the spec's path")
	}
	if !locate.SpecApproved(d.w, d.under("spec", id)) {
		d.warnings.Add(diag.Warn("spec-unapproved", "this text of the spec has not been approved").In(d.source).
			Remedy("ask the user, then: %s", locate.Shell(d.w).Command("approve", d.w.Show(d.source))))
	}
	project, err := store.FindProject(d.w, d.under("spec", id))
	d.file, d.template, d.source = d.under("plans", id, "execution-plan.md"), template.Plan, project.Stored(d.source)
	return err
}
