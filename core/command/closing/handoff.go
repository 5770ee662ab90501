package closing

import (
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/events/emit"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/checkout"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Handoff ends a stacked phase: it copies its closeout section, raises its
// event, commits its records and starts the next branch. Every step can be repeated.
func Handoff(w *world.World, planDir, phaseFile string) (*HandedOff, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*HandedOff, error) {
		if refusal := gate.HasHandoffs(p.Ledger); refusal != nil {
			return nil, refusal
		}
		phase, err := p.FindPhase(phaseFile)
		if err != nil {
			return nil, err
		}
		return handOff(p, phase)
	})
}

// handoff is one run. Each step notes in the result what it came to.
type handoff struct {
	*change.Locked
	*snapshot.Handoff
	phase  *execlog.Phase
	event  *journal.Event
	result HandedOff
}

func handOff(p *change.Locked, phase *execlog.Phase) (*HandedOff, error) {
	facts, err := checkout.GatherHandoff(p.Plan, phase)
	if err != nil {
		return nil, err
	}
	h := &handoff{Locked: p, Handoff: facts, phase: phase}
	h.result.Handover = Handover{
		Steps:  HandoffSteps{Snapshot: StepVerified, Event: StepSkipped, Commit: StepAlready},
		Commit: HandoffCommit{ID: p.History.Head},
		Branch: change.Branch{From: phase.Branch(), Status: change.NoBranch},
	}
	marker := checkout.HandoffMarker(p.Git, p.ID(), phase.Key())
	if gate.HandedOver(p.Snapshot, phase, facts) {
		h.recall()
	} else if err := h.runSteps(marker); err != nil {
		return nil, err
	}
	if err := p.W.Remove(marker); err != nil {
		return nil, err
	}
	return h.finish(), nil
}

// recall reports a handoff that an earlier command took to its end.
func (h *handoff) recall() {
	h.event = h.Journal.Closing(h.phase.Key())
	if h.event != nil {
		h.result.Steps.Event = StepReplayed
	}
	if h.NextBranch != "" {
		h.result.Branch.Status = change.BranchAdopted
	}
}

func (h *handoff) runSteps(marker string) error {
	h.result.Warnings = gate.Handoff(h.Snapshot, h.phase, h.Handoff, false)
	if err := h.result.Warnings.Err(); err != nil {
		return err
	}
	// Until the marker is gone, the event is not delivered and the plan does not close.
	if err := store.WritePrivate(h.W, marker, ""); err != nil {
		return err
	}
	for _, step := range []func() error{h.copySection, h.raiseEvent, h.commitPhase, h.startNextBranch} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (h *handoff) copySection() error {
	section, _ := h.Closeout.Section(h.phase.Key())
	if h.Copy != "" && closeout.SameSection(section, h.Copy) {
		return nil
	}
	h.Copy = section
	h.result.Steps.Snapshot = StepWritten
	return h.Folder.Write(closeout.SnapshotFile(h.phase.Key()), section)
}

func (h *handoff) sectionCopy() SectionCopy {
	return SectionCopy{Path: closeout.SnapshotFile(h.phase.Key()), SHA256: store.Hash(h.Copy)}
}

// raiseEvent also gives the next phase its branch in the log.
func (h *handoff) raiseEvent() (err error) {
	h.event, err = h.RaiseEvent(&h.result.Warnings, h.draftEvent)
	if err != nil {
		return err
	}
	next := h.Log.After(h.phase)
	if next == nil || next.Branch() == h.NextBranch {
		return nil
	}
	next.SetBranch(h.NextBranch, h.phase.Branch())
	return h.SaveLogAfter(h.event)
}

func (h *handoff) draftEvent(j *journal.Journal) (journal.Draft, error) {
	if j.Closing(h.phase.Key()) != nil {
		h.result.Steps.Event = StepReplayed
	} else {
		h.result.Steps.Event = StepCommitted
		h.result.Warnings.Add(neverCompleted(j, h.phase))
	}
	evidence, err := phaseEvidence(h.Locked, h.phase)
	copied := h.sectionCopy()
	draft := journal.Draft{Type: journal.PhaseClosed, PhaseKey: h.phase.Key(), Artifacts: []journal.Artifact{
		evidence,
		{Root: "plan", Kind: journal.CloseoutSnapshot, Path: copied.Path, SHA256: copied.SHA256, Revision: 1},
	}}
	if next := h.Log.After(h.phase); next != nil {
		h.StackRecord(&draft, next.Key(), h.NextBranch, h.phase.Branch())
	}
	return draft, err
}

func (h *handoff) startNextBranch() error {
	branch := &h.result.Branch
	switch {
	case h.NextBranch == "":
		return nil
	case h.NextTip == "":
		branch.Created, branch.Switched, branch.Status = h.NextBranch, true, change.BranchCreated
		return h.Git.Change("GIT_BRANCH_CREATE_FAILED", "switch", "--no-track", "-c", h.NextBranch)
	case h.NextTip != h.History.Head:
		return gate.BranchConflict(h.Snapshot, h.phase, h.NextBranch)
	}
	branch.Switched, branch.Status = true, change.BranchAdopted
	return h.Git.Change("GIT_SWITCH_FAILED", "switch", h.NextBranch)
}

// finish fills in what no step decides.
func (h *handoff) finish() *HandedOff {
	r := &h.result
	r.PlanDir, r.PhaseFile, r.PhaseKey = h.Typed, h.phase.File(), h.phase.Key()
	r.phaseNumber, r.nextBranch = h.phase.Order(), h.NextBranch
	r.Snapshot = h.sectionCopy()
	r.Steps.Branch = r.Branch.Status
	if next := h.Log.After(h.phase); next != nil {
		r.NextPhase = &NextPhase{Key: next.Key(), Branch: next.Branch(), BaseBranch: next.BaseBranch()}
	}
	if ignored := checkout.IgnoredRecords(h.Plan, h.phase.Key()); ignored != nil {
		r.Warnings.Add(ignored)
		for _, file := range ignored.Details.Paths {
			r.Commit.Ignored = append(r.Commit.Ignored, h.Stored(file))
		}
	}
	r.Event = emit.Summarise(h.event)
	r.Dispatch = emit.DispatchOf(h.Site, h.event)
	r.NextActions = h.AskForDrain()
	return r
}
