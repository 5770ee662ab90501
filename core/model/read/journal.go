package read

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
)

// Journal returns a spec folder's journal, verified, or nil when there is none.
func Journal(w *world.World, specDir string) (*journal.Journal, error) {
	document, err := store.ReadJSON(w, world.Join(specDir, journal.File), journal.Corrupt, journal.Recovery)
	if document == nil {
		return nil, err
	}
	j := &journal.Journal{Document: document, Plan: document.Child("plan"), State: document.Child("plan").Child("state")}
	if schema := j.Int("schema"); schema < 1 || schema > journal.HighestSchema {
		refusal := diag.Fail("LIFECYCLE_SCHEMA_UNSUPPORTED", `"schema" must be the number 1 or 2`).At(j.Where(j.Object, "schema"))
		if schema > journal.HighestSchema {
			return nil, refusal.Remedy("a later release wrote this journal; update Pocketto")
		}
		return nil, refusal.Remedy(journal.Recovery)
	}
	if err := j.Verify(); err != nil {
		return nil, err
	}
	if err := j.ReadMeanings(w, specDir); err != nil {
		return nil, err
	}
	return j, nil
}
