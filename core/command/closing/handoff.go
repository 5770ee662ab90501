package closing

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/command/progress"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/checkout"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Handoff ends a stacked phase: it copies its closeout section, raises its
// event, commits its records and starts the next branch. Every step can be repeated.
func Handoff(w *world.World, planDir, phaseFile string) (*diag.Report, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*diag.Report, error) {
		if refusal := gate.PlanID(p.Location); refusal != nil {
			return nil, refusal
		}
		if !p.Log.Stacked() {
			return nil, diag.Fail("HANDOFF_NOT_STACKED", "this plan has no branch per phase, so there is nothing to hand off").Remedy("%s", p.Command("close", p.Arg()))
		}
		phase, err := p.FindPhase(phaseFile)
		if err != nil {
			return nil, err
		}
		return handOff(p, phase)
	})
}

// handoff is one run, and what each of its steps came to.
type handoff struct {
	*change.Locked
	*snapshot.Handoff
	phase  *execlog.Phase
	report *diag.Report
	steps  *jsondoc.Object
	event  *journal.Event
	commit *jsondoc.Object
	branch *jsondoc.Object
}

func handOff(p *change.Locked, phase *execlog.Phase) (*diag.Report, error) {
	facts, err := checkout.GatherHandoff(p.Plan, phase)
	if err != nil {
		return nil, err
	}
	h := &handoff{
		Locked: p, Handoff: facts, phase: phase, report: &diag.Report{},
		steps:  jsondoc.New("snapshot", "verified", "event", "skipped", "commit", "already", "branch", "none"),
		commit: jsondoc.New("sha", p.History.Head, "paths", []any{}, "skipped", []any{}),
		branch: progress.BranchResult(phase.Branch(), "", false, "none"),
	}
	marker := checkout.HandoffMarker(p.Git, p.ID(), phase.Key())
	if gate.HandedOver(p.Snapshot, phase, facts) {
		if h.event = facts.Journal.Closing(phase.Key()); h.event != nil {
			h.steps.Set("event", "replayed")
		}
		if h.NextBranch != "" {
			h.branch.Set("status", "adopted")
		}
	} else {
		if h.report.Warnings = gate.Handoff(p.Snapshot, phase, facts, false); h.report.Warnings.Err() != nil {
			return nil, h.report.Warnings
		}
		// Until the marker is gone, the event is not delivered and the plan does not close.
		if err := store.WritePrivate(p.W, marker, ""); err != nil {
			return nil, err
		}
		for _, step := range []func() error{h.copySection, h.record, h.commitPhase, h.startNextBranch} {
			if err := step(); err != nil {
				return nil, err
			}
		}
	}
	if err := p.W.Remove(marker); err != nil {
		return nil, err
	}
	return h.result(), nil
}

func (h *handoff) copySection() error {
	section, _ := h.Closeout.Section(h.phase.Key())
	if h.Copy != "" && closeout.SameSection(section, h.Copy) {
		return nil
	}
	h.Copy = section
	h.steps.Set("snapshot", "written")
	return h.Folder.Write(closeout.SnapshotFile(h.phase.Key()), section)
}

func (h *handoff) record() (err error) {
	next := h.Log.After(h.phase)
	h.event, err = h.Raise(h.report, func(j *journal.Journal, warnings *diag.List) (journal.Draft, error) {
		if h.steps.Set("event", "committed"); j.Closing(h.phase.Key()) != nil {
			h.steps.Set("event", "replayed")
		} else if j.Completion(h.phase.File()) == nil {
			warnings.Add(change.OutOfOrder(j, h.phase.Key()+" raised no phase-complete"))
		}
		evidence, err := h.PhaseEvidence(h.phase)
		copied := journal.Artifact{Root: "plan", Kind: journal.CloseoutSnapshot, Path: closeout.SnapshotFile(h.phase.Key()), SHA256: store.Hash(h.Copy), Revision: 1}
		draft := journal.Draft{Type: journal.PhaseClosed, PhaseKey: h.phase.Key(), Artifacts: []journal.Artifact{evidence, copied}}
		if next != nil {
			h.StackRecord(&draft, next.Key(), h.NextBranch, h.phase.Branch())
		}
		return draft, err
	})
	if err != nil || next == nil || next.Branch() == h.NextBranch {
		return err
	}
	next.Set("branch", h.NextBranch, "base_branch", h.phase.Branch())
	return h.SaveAfter(h.event)
}

func (h *handoff) startNextBranch() error {
	switch {
	case h.NextBranch == "":
		return nil
	case h.NextTip == "":
		h.branch = progress.BranchResult(h.phase.Branch(), h.NextBranch, true, "created")
		return h.Git.Change("GIT_BRANCH_CREATE_FAILED", "switch", "--no-track", "-c", h.NextBranch)
	case h.NextTip != h.History.Head:
		return gate.BranchConflict(h.Snapshot, h.phase, h.NextBranch)
	}
	h.branch = progress.BranchResult(h.phase.Branch(), "", true, "adopted")
	return h.Git.Change("GIT_SWITCH_FAILED", "switch", h.NextBranch)
}

func (h *handoff) result() *diag.Report {
	var next *jsondoc.Object
	if phase := h.Log.After(h.phase); phase != nil {
		next = jsondoc.New("phase_key", phase.Key(), "branch", phase.Branch(), "base_branch", phase.Text("base_branch"))
	}
	if ignored := checkout.IgnoredRecords(h.Plan, h.phase.Key()); ignored != nil {
		h.report.Warnings.Add(ignored)
		for _, file := range ignored.Details.Texts("paths") {
			h.commit.Append("skipped", h.Stored(file))
		}
	}
	h.steps.Set("branch", h.branch.Text("status"))
	text := &h.report.Text
	text.Line("Phase %d is handed off.", h.phase.Order())
	text.Line("  snapshot  %s", h.steps.Text("snapshot"))
	text.Line("  event     %s", h.steps.Text("event"))
	text.Line("  commit    %s", strings.TrimSpace(h.steps.Text("commit")+" "+git.Short(h.commit.Text("sha"))))
	text.Line("  branch    %s", strings.TrimSpace(h.steps.Text("branch")+" "+h.NextBranch))
	h.report.Data = jsondoc.New(
		"planDir", h.Typed, "phaseFile", h.phase.File(), "phaseKey", h.phase.Key(),
		"snapshot", jsondoc.New("path", closeout.SnapshotFile(h.phase.Key()), "sha256", store.Hash(h.Copy)),
		"steps", h.steps, "event", h.event.Summary(), "dispatch", change.Dispatch(h.Site, h.event), "branch", h.branch,
		"commit", h.commit, "next_phase", next, "warnings", nil, "next_actions", h.NextActions(text),
	)
	return h.report
}
