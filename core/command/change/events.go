package change

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/emit"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/gate"
)

// drafter makes an event once it is known that there is a journal to take it.
type drafter func(j *journal.Journal, warnings *diag.List) (journal.Draft, error)

// Raise commits an event, or finds the one that it repeats. Without a journal
// the event is nil, and a warning says why.
func (p *Locked) Raise(report *diag.Report, draft drafter) (event *journal.Event, err error) {
	if j, why, err := p.Journal(); j == nil {
		report.Warnings.Add(why)
		return nil, err
	}
	err = emit.Commit(p.W, p.Spec.Dir, func(_ *store.Folder, j *journal.Journal) (*journal.Journal, error) {
		if why := p.NoJournal(j); why != nil {
			report.Warnings.Add(why)
			return nil, nil
		}
		drafted, err := draft(j, &report.Warnings)
		if err != nil {
			return nil, err
		}
		if event = j.Replay(drafted); event != nil {
			return nil, NoteMeanings(p.W, p.Dir, j, event)
		}
		_, now, err := store.Clock(p.W)
		if err != nil {
			return nil, err
		}
		if !j.Approved() {
			report.Warnings.Add(OutOfOrder(j, "the spec was never approved"))
		}
		if event, err = j.Append(drafted, now); err != nil {
			return nil, err
		}
		return j, NoteMeanings(p.W, p.Dir, j, event)
	})
	return event, err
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

func OutOfOrder(j *journal.Journal, why string) *diag.Finding {
	return diag.Warn("event-order", "this event comes out of order: %s", why).In(j.Source.Path)
}

// SaveAfter writes the log after its event, if there was one.
func (p *Locked) SaveAfter(event *journal.Event) error {
	err := p.SaveLog()
	if err == nil || event == nil {
		return err
	}
	return diag.Fail("PROJECTION_REPAIR_REQUIRED", "the event %s is committed, but the log could not follow: %v", event.ID(), err).In(p.Path(execlog.File)).
		With(diag.Details{EventID: event.ID(), Revision: event.Revision(), LifecycleCommitted: true, DispatchDeferred: true}).
		Remedy("%s; that adds no second event", store.WriteRemedy(err))
}

func (p *Locked) PhaseEvidence(phase *execlog.Phase) (journal.Artifact, error) {
	source, err := read.Artifact(p.W, p.Dir, phase.File())
	return gate.PhaseEvidence(phase, store.Hash(source.Raw)), err
}

// Completion drafts a phase's phase-complete event.
func (p *Locked) Completion(phase *execlog.Phase) drafter {
	return func(j *journal.Journal, _ *diag.List) (journal.Draft, error) {
		return gate.CompletionEvent(p.Snapshot, phase, p.ReadCompletion(phase, j))
	}
}

func (p *Locked) Closure(j *journal.Journal, warnings *diag.List) (journal.Draft, error) {
	draft := journal.Draft{Type: journal.PlanClosed}
	for _, phase := range p.Log.Phases {
		evidence, err := p.PhaseEvidence(phase)
		if err != nil {
			return draft, err
		}
		if draft.Artifacts = append(draft.Artifacts, evidence); j.Completion(phase.File()) == nil {
			warnings.Add(OutOfOrder(j, phase.Key()+" raised no phase-complete"))
		}
	}
	return draft, nil
}

// Dispatch says that an event, if there is one, waits for a drain.
func Dispatch(site *locate.Site, event *journal.Event) *jsondoc.Object {
	reason := "no-adapter-registration"
	if event == nil {
		reason = "no-transition"
	} else if site.Registered() {
		reason = "adapter-registered"
	}
	return jsondoc.New("attempted", false, "deferred", true, "reason", reason)
}

func (p *Locked) NextActions(text *diag.Text) []any {
	if !p.Registered() {
		return nil
	}
	j, _, _ := p.Journal()
	return NextActions(p.Site, p.Spec.Dir, j, text)
}

const DeliverPrompt = "Deliver the waiting events: "

// NextActions asks for a drain when an adapter is registered and an event waits.
func NextActions(site *locate.Site, specDir string, j *journal.Journal, text *diag.Text) []any {
	if !slices.ContainsFunc(j.Undelivered(), (*journal.Event).Active) || !site.Registered() {
		return nil
	}
	drain := site.Command("lifecycle", "drain") + " " + site.Quote(specDir)
	text.Line(DeliverPrompt+"%s", drain)
	return []any{jsondoc.New("required", true, "command", drain+" --json --contract 3", "reason", "lifecycle events are waiting for the registered adapter")}
}
