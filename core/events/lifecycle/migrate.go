package lifecycle

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/emit"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

// Migrated is the result of `lifecycle migrate`. The journal is empty, so its revision and count are 0.
type Migrated struct {
	diag.Outcome
	PlanID     string `json:"plan_id"`
	Revision   int    `json:"revision"`
	EventCount int    `json:"event_count"`
	Created    bool   `json:"created"`
	Idempotent bool   `json:"idempotent"`
	Usable     bool   `json:"usable"`
}

// Print names the plan.
func (m *Migrated) Print(text *diag.Text) { text.Line("%s has an empty journal.", m.PlanID) }

// Migrate gives an empty journal to a plan of pocketto-pi 3 on which no work was done.
func Migrate(w *world.World, specDir, from string) (*Migrated, error) {
	if from != "v3" {
		return nil, diag.Fail("LIFECYCLE_MIGRATION_SOURCE_UNSUPPORTED", "only plans of version 3 can be migrated").
			Remedy("add --from v3")
	}
	spec, err := locate.FindSpecDir(w, specDir, "LIFECYCLE_BAD_SPEC_DIR")
	if err != nil {
		return nil, err
	}
	created := false
	exists := diag.Fail("LIFECYCLE_ALREADY_EXISTS", "this spec has a journal already").In(spec.Path(journal.File)).
		Remedy("there is nothing to migrate")
	var site *locate.Site
	var log *execlog.Log
	err = emit.Commit(w, spec.Dir, func(_ *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		if j != nil && (len(j.Events) > 0 || j.PlanID() != spec.ID() || j.Int("schema") != 1) {
			return nil, exists
		}
		if site, log, err = unstartedPlan(spec); err != nil || j != nil {
			return nil, err
		}
		if !store.IsSlug(spec.ID()) {
			return nil, locate.BadPlanID(spec)
		}
		if vanished := spec.VanishedJournal(spec.Dir); vanished != nil {
			return nil, vanished.Refusal
		}
		j, created = journal.New(spec.ID(), spec.Stored(spec.Dir)), true
		j.Plan.Set("plan_dir", spec.Stored(site.Dir))
		return j, nil
	})
	if refusal := diag.Of(err).Lead(); refusal != nil {
		switch refusal.Code {
		case "LIFECYCLE_CORRUPT", "LIFECYCLE_SCHEMA_UNSUPPORTED":
			refusal.Code = exists.Code
		case "LIFECYCLE_PERSISTENCE":
			refusal.Code = "LIFECYCLE_MIGRATION_PERSISTENCE"
		}
	}
	if err != nil {
		return nil, err
	}
	outdated := log.Current()
	result := &Migrated{PlanID: spec.ID(), Created: created, Idempotent: !created, Usable: outdated == nil}
	if outdated != nil {
		source, _ := site.SourcePlan(nil)
		if source == "" {
			source = site.Path("execution-plan.md")
		}
		rebuild := site.Command("structure", w.Show(source), "--force")
		result.Warnings.Add(outdated.AsWarning().Remedy("the plan is not usable until its log is rebuilt: %s", rebuild))
	}
	return result, nil
}

func unstartedPlan(spec *locate.Site) (*locate.Site, *execlog.Log, error) {
	site, err := planOf(spec, "")
	if err != nil {
		return nil, nil, err
	}
	if site == nil {
		const message = "there is no log.json here or in %s/plans/%s"
		return nil, nil, diag.Fail("LIFECYCLE_V3_SNAPSHOT_NOT_FOUND", message, store.Artifacts, spec.ID()).In(spec.Dir).
			Remedy("a plan with no log needs no migration; approve its spec")
	}
	log, err := site.ReadLog()
	if refusal := diag.Of(err).Lead(); refusal != nil {
		refusal.Code = "LIFECYCLE_V3_SNAPSHOT_INVALID"
		return nil, nil, refusal
	}
	if err != nil {
		return nil, nil, diag.Fail("LIFECYCLE_V3_SNAPSHOT_UNREADABLE", "cannot read this: %v", err).
			In(site.Path(execlog.File)).Because(err).Remedy("make it readable")
	}
	if log.Shape() != nil || log.HasProgress() || log.Status() != execlog.InProgress {
		return nil, nil, diag.Fail("PIN_V3_REQUIRED", "only a plan on which nothing has happened can be migrated").
			In(log.Source.Path).
			Remedy("finish it with pocketto-pi 3.1.3")
	}
	return site, log, nil
}
