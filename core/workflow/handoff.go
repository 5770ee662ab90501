package workflow

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"pocketto/core/closeout"
	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/git"
	"pocketto/core/journal"
	"pocketto/core/jsondoc"
	"pocketto/core/layout"
	"pocketto/core/review"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/world"
)

const handoffTrailer = "Pocket-Handoff"

// Handoff ends a stacked phase: it copies its closeout section, raises its
// event, commits its records and starts the next branch. Every step can be repeated.
func Handoff(w *world.World, planDir, phaseFile string) (*diag.Report, error) {
	return withPlan(w, planDir, func(p *locked) (*diag.Report, error) {
		if refusal := gate.PlanID(p.Site); refusal != nil {
			return nil, refusal
		}
		if !p.Log.Stacked() {
			return nil, diag.Fail("HANDOFF_NOT_STACKED", "this plan has no branch per phase, so there is nothing to hand off").Remedy("%s", p.Command("close", p.Arg()))
		}
		phase, err := p.FindPhase(phaseFile)
		if err != nil {
			return nil, err
		}
		return p.handOff(phase)
	})
}

// handoff is one run, and what each of its steps came to.
type handoff struct {
	*locked
	*state.Handoff
	phase  *execlog.Phase
	report *diag.Report
	steps  *jsondoc.Object
	event  *journal.Event
	commit *jsondoc.Object
	branch *jsondoc.Object
}

func (p *locked) handOff(phase *execlog.Phase) (*diag.Report, error) {
	facts, err := p.GatherHandoff(phase)
	if err != nil {
		return nil, err
	}
	h := &handoff{
		locked: p, Handoff: facts, phase: phase, report: &diag.Report{},
		steps:  jsondoc.New("snapshot", "verified", "event", "skipped", "commit", "already", "branch", "none"),
		commit: jsondoc.New("sha", p.History.Head, "paths", []any{}, "skipped", []any{}),
		branch: branchResult(phase.Branch(), "", false, "none"),
	}
	marker := state.HandoffMarker(p.Git, p.ID(), phase.Key())
	if handedOver(p.Snapshot, phase, facts) {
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
		for _, step := range []func() error{h.copySection, h.record, h.commitRecords, h.startNextBranch} {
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

// handedOver recognises a handoff that ran to its end, and after which work moved on.
func handedOver(s *state.Snapshot, phase *execlog.Phase, facts *state.Handoff) bool {
	movedOn := s.Log.Status() == execlog.Done || slices.ContainsFunc(s.Log.Phases[phase.Position+1:], func(later *execlog.Phase) bool {
		return later.Branch() != "" && later.Branch() == s.History.Branch
	})
	return movedOn && facts.Copy != "" && phase.Status() == execlog.Done
}

func (h *handoff) copySection() error {
	section, _ := h.Closeout.Section(h.phase.Key())
	if h.Copy != "" && closeout.SameSection(section, h.Copy) {
		return nil
	}
	h.Copy = section
	h.steps.Set("snapshot", "written")
	return h.folder.Write(closeout.SnapshotFile(h.phase.Key()), section)
}

func (h *handoff) record() (err error) {
	next := h.Log.After(h.phase)
	h.event, err = h.raise(h.report, func(j *journal.Journal, warnings *diag.List) (journal.Draft, error) {
		if h.steps.Set("event", "committed"); j.Closing(h.phase.Key()) != nil {
			h.steps.Set("event", "replayed")
		} else if j.Completion(h.phase.File()) == nil {
			warnings.Add(outOfOrder(j, h.phase.Key()+" raised no phase-complete"))
		}
		evidence, err := h.phaseEvidence(h.phase)
		copied := journal.Artifact{Root: "plan", Kind: journal.CloseoutSnapshot, Path: closeout.SnapshotFile(h.phase.Key()), SHA256: store.Hash(h.Copy), Revision: 1}
		draft := journal.Draft{Type: journal.PhaseClosed, PhaseKey: h.phase.Key(), Artifacts: []journal.Artifact{evidence, copied}}
		if next != nil {
			h.stackRecord(&draft, next.Key(), h.NextBranch, h.phase.Branch())
		}
		return draft, err
	})
	if err != nil || next == nil || next.Branch() == h.NextBranch {
		return err
	}
	next.Set("branch", h.NextBranch, "base_branch", h.phase.Branch())
	return h.project(h.event)
}

// expected reports whether an untracked file of the plan's or the spec's folder
// is a record. Anything else may be private, and an adapter would push it.
func (h *handoff) expected(file string) bool {
	abs, name := world.Join(h.Top, file), path.Base(file)
	rel, _ := world.Rel(h.Dir, abs)
	switch {
	case name == journal.File || name == journal.MetaFile || rel == execlog.File || abs == h.Spec.File:
		return true
	case strings.HasPrefix(name, "."):
		return false
	}
	return path.Ext(name) == ".md" || path.Ext(name) == ".json" && path.Dir(rel) == review.Dir || path.Dir(rel) == layout.TasksDir
}

// uncommitted sorts the dirt into records to commit and files to leave.
func (h *handoff) uncommitted() (records []git.Dirt, unexpected, foreign []string, err error) {
	dirt, err := h.Git.Status()
	for _, d := range dirt {
		switch {
		case gate.IsRegistration(h.Snapshot, d.Path) || store.IsScratch(path.Base(d.Path)) && !d.Deleted:
		case !h.Own(d.Path):
			foreign = append(foreign, d.Path)
		case d.Untracked && !h.expected(d.Path):
			unexpected = append(unexpected, d.Path)
		default:
			records = append(records, d)
		}
	}
	return records, unexpected, foreign, err
}

func (h *handoff) commitRecords() error {
	records, unexpected, _, err := h.uncommitted()
	if err != nil {
		return err
	}
	if unexpected != nil {
		h.report.Warnings.Add(diag.Warn("unexpected-file", "these are not records of the plan, and were not committed: %s", diag.Some(unexpected)).
			With("paths", unexpected).Remedy("`git add` those that belong in the repository"))
	}
	if h.Spec.Dir != "" && path.Base(h.Spec.Dir) != h.ID() {
		h.report.Warnings.Add(diag.Warn("spec-folder", "the spec's folder is not this plan's own").In(h.Spec.Dir).Remedy("give the two folders the same name"))
	}
	trailer := h.ID() + "/" + h.phase.Key()
	if len(records) == 0 {
		last, err := h.Git.Trailer(handoffTrailer)
		if last != trailer {
			h.steps.Set("commit", "skipped")
			h.commit.Set("sha", nil)
		}
		return err
	}
	var unstaged, paths []string
	for _, record := range records {
		if paths = append(paths, h.Stored(world.Join(h.Top, record.Path))); record.Unstaged {
			unstaged = append(unstaged, record.Path)
		}
	}
	if len(unstaged) > 0 {
		if err := h.Git.Stage(unstaged); err != nil {
			return err
		}
	}
	if err := h.runCommit("commit", "--quiet", "-m", "chore(pocket): close "+h.ID()+" "+h.phase.Key(), "-m", handoffTrailer+": "+trailer); err != nil {
		return err
	}
	h.steps.Set("commit", "committed")
	h.commit.Set("sha", h.History.Head, "paths", paths)
	records, _, foreign, err := h.uncommitted()
	for _, record := range records {
		foreign = append(foreign, record.Path)
	}
	if foreign != nil {
		return diag.Fail("HANDOFF_DIRTY_AFTER_COMMIT", "the records are committed, but a hook left changes: %s", diag.Some(foreign)).With("paths", foreign).
			Remedy("commit or discard them, and repeat the command")
	}
	return err
}

func (h *handoff) runCommit(args ...string) error {
	timeout := git.HookTimeout
	if ms, _ := strconv.Atoi(h.W.Env("POCKETTO_HANDOFF_COMMIT_TIMEOUT_MS")); ms > 0 {
		timeout = time.Duration(min(ms, 1<<30)) * time.Millisecond
	}
	outcome, err := h.Git.Attempt(timeout, "", args...)
	if err != nil {
		return err
	}
	// A slow post-commit hook times out after the commit is made.
	head, err := h.Head()
	switch {
	case err != nil || head != h.History.Head:
		h.History.Head = head
		return err
	case outcome.Ending == world.TimedOut:
		return h.Git.Failure("HANDOFF_COMMIT_TIMEOUT", "commit", outcome).
			Remedy("commit by hand, and repeat the command: %s", h.Words(append([]string{"git"}, args...)...))
	case outcome.Ending == world.Exited && outcome.Status == 1:
		return h.Git.Failure("HANDOFF_COMMIT_FAILED", "commit", outcome).Remedy("satisfy the hook and repeat the command; the files stay staged")
	}
	return h.Git.Failure("GIT_COMMIT_FAILED", "commit", outcome)
}

func (h *handoff) startNextBranch() error {
	switch {
	case h.NextBranch == "":
		return nil
	case h.NextTip == "":
		h.branch = branchResult(h.phase.Branch(), h.NextBranch, true, "created")
		return h.Git.Change("GIT_BRANCH_CREATE_FAILED", "switch", "--no-track", "-c", h.NextBranch)
	case h.NextTip != h.History.Head:
		return gate.BranchConflict(h.Snapshot, h.phase, h.NextBranch)
	}
	h.branch = branchResult(h.phase.Branch(), "", true, "adopted")
	return h.Git.Change("GIT_SWITCH_FAILED", "switch", h.NextBranch)
}

func (h *handoff) result() *diag.Report {
	var next *jsondoc.Object
	if phase := h.Log.After(h.phase); phase != nil {
		next = jsondoc.New("phase_key", phase.Key(), "branch", phase.Branch(), "base_branch", phase.Text("base_branch"))
	}
	if ignored := h.ignoredRecords(h.phase.Key()); ignored != nil {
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
		"steps", h.steps, "event", h.event.Summary(), "dispatch", Dispatch(h.Site, h.event), "branch", h.branch,
		"commit", h.commit, "next_phase", next, "warnings", nil, "next_actions", h.nextActions(text),
	)
	return h.report
}
