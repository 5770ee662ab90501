package closing

import (
	"pocketto/core/base/store"
	"pocketto/core/command/change"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/model/read"
)

// closeoutDraft is the closeout as it is, and with every section that is due.
type closeoutDraft struct{ before, after *closeout.Closeout }

func (d closeoutDraft) save(folder *store.Folder) error {
	if d.after == d.before {
		return nil
	}
	return folder.Write(closeout.File, d.after.Raw())
}

func draftCloseout(p *change.Locked) (draft closeoutDraft, err error) {
	draft.before, err = read.Closeout(p.W, p.Dir)
	if err != nil {
		return draft, err
	}
	account, err := readAccount(p)
	if err != nil {
		return draft, err
	}
	draft.after = draft.before
	for _, phase := range p.Log.Phases {
		if phase.Status() != execlog.Done || draft.before.Has(phase.Key()) {
			continue
		}
		notes, err := read.Notes(p.W, p.Dir, phase.Key())
		if err != nil {
			return draft, err
		}
		draft.after, err = draft.after.WithPhase(account, phase, notes.Object)
		if err != nil {
			return draft, err
		}
	}
	if p.Log.Status() == execlog.Done && !draft.before.Has(closeout.PlanKey) {
		draft.after, err = draft.after.WithPlan(account)
	}
	return draft, err
}

func readAccount(p *change.Locked) (closeout.Account, error) {
	reviews, err := p.ReadReviews()
	if err != nil {
		return closeout.Account{}, err
	}
	_, now, err := store.Clock(p.W)
	return closeout.Account{
		Feature:       p.Feature(),
		PlanDir:       p.Stored(p.Dir),
		Log:           p.Log,
		Verdict:       reviews.Verdict,
		Evidence:      reviews.Evidence,
		Pass:          reviews.Pass,
		PhaseEvidence: reviews.PhaseEvidence,
		Now:           now,
	}, err
}
