// A change that the journal hears of is two writes: the event first, then the log.
// If the second fails, a repeat finds its event committed and only catches the log up.

package change

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/emit"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
)

// Drafter makes an event once it is known that there is a journal to take it.
type Drafter func(*journal.Journal) (journal.Draft, error)

// RaiseEvent commits an event, or finds the one that it repeats. Without a journal
// the event is nil, and a warning says why.
func (p *Locked) RaiseEvent(warnings *diag.List, draft Drafter) (event *journal.Event, err error) {
	if j, why, err := p.Journal(); j == nil {
		warnings.Add(why)
		return nil, err
	}
	err = emit.Commit(p.W, p.Spec.Dir, func(_ *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		if why := p.NoJournal(j); why != nil {
			warnings.Add(why)
			return nil, nil
		}
		drafted, err := draft(j)
		if err != nil {
			return nil, err
		}
		event = j.Replay(drafted)
		if event != nil {
			return nil, NoteMeanings(p.W, p.Dir, j, event)
		}
		_, now, err := store.Clock(p.W)
		if err != nil {
			return nil, err
		}
		if !j.Approved() {
			warnings.Add(OutOfOrder(j, "the spec was never approved"))
		}
		event, err = j.Append(drafted, now)
		if err != nil {
			return nil, err
		}
		return j, NoteMeanings(p.W, p.Dir, j, event)
	})
	return event, err
}

// SaveLogAfter writes the log after its event, if there was one.
func (p *Locked) SaveLogAfter(event *journal.Event) error {
	err := p.SaveLog()
	if err == nil || event == nil {
		return err
	}
	details := diag.Details{
		EventID:            event.ID(),
		Revision:           event.Revision(),
		LifecycleCommitted: true,
		DispatchDeferred:   true,
	}
	const message = "the event %s is committed, but the log could not follow: %v"
	return diag.Fail("PROJECTION_REPAIR_REQUIRED", message, event.ID(), err).
		In(p.Path(execlog.File)).
		With(details).
		Remedy("%s; that adds no second event", store.WriteRemedy(err))
}

// AskForDrain is empty unless an adapter is registered and one of the plan's events waits for it.
func (p *Locked) AskForDrain() emit.NextActions {
	if !p.Registered() {
		return nil
	}
	j, _, _ := p.Journal()
	return emit.AskForDrain(p.Site, p.Spec.Dir, j)
}

// NoteMeanings has the journal remember the meaning of each file that is as an event has it.
func NoteMeanings(w *world.World, root string, j *journal.Journal, event *journal.Event) error {
	for _, artifact := range event.Artifacts() {
		file := world.Join(root, w.Slashed(artifact.Path))
		raw, _, err := store.ReadBytes(w, file)
		if err != nil {
			return err
		}
		if store.Hash(raw) == artifact.SHA256 {
			j.NoteMeaning(&store.Source{Path: file, Raw: raw, Text: store.Normalise(raw)})
		}
	}
	return nil
}

// OutOfOrder warns of an event that is raised although one before it is missing.
func OutOfOrder(j *journal.Journal, why string) *diag.Finding {
	return diag.Warn("event-order", "this event comes out of order: %s", why).In(j.Source.Path)
}
