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
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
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
		With("event_id", event.ID(), "revision", event.Revision(), "lifecycle_committed", true, "dispatch_deferred", true).
		Remedy("%s; that adds no second event", store.WriteRemedy(err))
}

func (p *Locked) PhaseEvidence(phase *execlog.Phase) (journal.Artifact, error) {
	source, err := ReadArtifact(p.W, p.Dir, phase.File())
	return evidenceOf(phase, store.Hash(source.Raw)), err
}

func evidenceOf(phase *execlog.Phase, hash string) journal.Artifact {
	return journal.Artifact{Root: "plan", Kind: journal.PhaseEvidence, Path: phase.File(), SHA256: hash, Revision: 1}
}

// ReadArtifact reads a regular file that really lies below root. It need not be text.
func ReadArtifact(w *world.World, root, rel string) (source store.Source, err error) {
	file := world.Join(root, w.Slashed(rel))
	info, err := w.Stat(file)
	if err == nil && !info.IsFile() {
		return source, diag.Fail("LIFECYCLE_ARTIFACT_MISSING", "an event must vouch for this file, and there is no such regular file").In(file).
			Remedy("check the path; `structure` restores a lost phase file")
	}
	inside, content := false, ""
	if err == nil {
		inside, err = store.ReallyWithin(w, root, file)
	}
	if err == nil && !inside {
		return source, diag.Fail("LIFECYCLE_ARTIFACT_ESCAPE", "this is a link to a file outside its folder").In(file).Remedy("put the file itself there")
	}
	if err == nil {
		content, _, err = store.ReadBytes(w, file)
	}
	if err != nil && diag.Of(err) == nil {
		return source, diag.Fail("LIFECYCLE_ARTIFACT_IO", "cannot read this: %v", err).In(file).Because(err).Remedy("remove the cause and repeat the command")
	}
	return store.Source{Path: file, Raw: content, Text: store.Normalise(content)}, err
}

// StackRecord adds a stacked phase's branches to an event.
func (p *Locked) StackRecord(draft *journal.Draft, phaseKey, branch, base string) {
	if p.Log.Stacked() {
		draft.Branches = p.Log.Header.Child("phase_branches")
		draft.Phases = jsondoc.New(phaseKey, jsondoc.New("branch", branch, "base_branch", base))
	}
}

// needBranch refuses a phase-complete event, which names the branch, on a detached HEAD.
func needBranch(s *load.Plan) *diag.Finding {
	if s.History != nil && s.History.Branch != "" {
		return nil
	}
	return diag.Fail("LIFECYCLE_BRANCH_REQUIRED", "the phase's event must name a branch, and none is checked out").Remedy("run `git switch -c <branch>`")
}

// CompletionRefusals is what would stop a phase's event from being committed to j.
func CompletionRefusals(s *load.Plan, phase *execlog.Phase, j *journal.Journal) diag.List {
	draft, err := (&Locked{Plan: s}).Completion(phase)(j, nil)
	if err == nil && j.Replay(draft) == nil {
		err = j.Admit(draft)
	}
	return diag.Of(err)
}

func (p *Locked) Completion(phase *execlog.Phase) drafter {
	return func(j *journal.Journal, _ *diag.List) (journal.Draft, error) {
		if refusal := needBranch(p.Plan); refusal != nil {
			return journal.Draft{}, refusal
		}
		source, err := ReadArtifact(p.W, p.Dir, phase.File())
		// Other line ends or formatting alone make no new event.
		hash := j.Completion(phase.File()).HashOf(journal.PhaseEvidence)
		if !source.Is(j.Version(hash)) {
			hash = store.Hash(source.Raw)
		}
		draft := journal.Draft{
			Type: journal.PhaseComplete, Artifacts: []journal.Artifact{evidenceOf(phase, hash)}, PhaseKey: phase.Key(),
			Plan: jsondoc.New("plan_dir", p.Stored(p.Dir), "branch", p.History.Branch),
		}
		p.StackRecord(&draft, phase.Key(), phase.Branch(), phase.Text("base_branch"))
		return draft, err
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
