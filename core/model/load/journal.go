package load

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// Journal is the plan's journal. Without one, why is a warning that gives the cause.
func (s *Plan) Journal() (j *journal.Journal, why *diag.Finding, err error) {
	if s.Spec.Dir != "" {
		if j, err = read.Journal(s.W, s.Spec.Dir); err != nil {
			return nil, nil, err
		}
	}
	if j == nil {
		// An adapter would never hear of an event that is left out now.
		if vanished := s.LostJournal(); vanished != nil && s.Registered() {
			return nil, nil, vanished.Refusal
		}
	}
	if why := s.NoJournal(j); why != nil {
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
		return missing("the folder's name is not lower-case words joined by hyphens").In(s.Dir).
			Remedy("rename it, if an adapter should hear of this plan")
	case j == nil:
		if vanished := s.LostJournal(); vanished != nil {
			return missing("the spec has no journal: %s", vanished.Refusal.Message).In(s.Spec.Dir).
				Remedy("%s", vanished.Refusal.Fix)
		}
		spec := "<spec file>"
		if s.Spec.File != "" {
			spec = s.Show(s.Spec.File)
		}
		return missing("the spec has no journal").In(s.Spec.Dir).
			Remedy("if an adapter should hear of this plan: %s", s.Command("approve", spec))
	case j.PlanID() != s.ID():
		return missing("the spec's journal is that of %s", j.PlanID()).In(j.Source.Path).
			Remedy("give the plan's folder and the spec's the same name")
	}
	return nil
}

// LostJournal is VanishedJournal for one that this clone has written, which takes no search.
func (s *Plan) LostJournal() *locate.Vanished {
	if s.KeptJournal(s.Spec.Dir) == nil {
		return nil
	}
	return s.VanishedJournal(s.Spec.Dir)
}
