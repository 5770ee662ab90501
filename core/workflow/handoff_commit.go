package workflow

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/git"
	"pocketto/core/journal"
	"pocketto/core/layout"
	"pocketto/core/review"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/world"
)

// expected reports whether an untracked file of the plan's or the spec's folder
// is a record. Anything else may be private, and an adapter would push it.
func (h *handoff) expected(file string) bool {
	abs, name := world.Join(h.Top, file), path.Base(file)
	rel, inPlan := world.Rel(h.Dir, abs)
	switch {
	case name == journal.File || name == journal.MetaFile || rel == execlog.File || abs == h.Spec.File || h.approved(abs):
		return true
	case store.IsToolSetting(file):
		return true
	case slices.ContainsFunc(h.Log.Phases, func(phase *execlog.Phase) bool { return phase.File() == rel }):
		return true
	case strings.HasPrefix(name, ".") || !inPlan || !h.Generated(rel):
		return false
	}
	return path.Ext(name) == ".md" || path.Ext(name) == ".json" && path.Dir(rel) == review.Dir || path.Dir(rel) == layout.TasksDir
}

func (h *handoff) approved(abs string) bool {
	return h.Journal.Last(journal.SpecApproved, func(approval *journal.Event) bool {
		return slices.ContainsFunc(approval.Artifacts(), func(a journal.Artifact) bool { return world.Join(h.Spec.Dir, a.Path) == abs })
	}) != nil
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
	paths, err := h.stage(records)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		already, err := h.AtHandoffCommit(h.phase)
		if !already {
			h.steps.Set("commit", "skipped")
			h.commit.Set("sha", nil)
		}
		return err
	}
	trailer := state.HandoffTrailer + ": " + h.ID() + "/" + h.phase.Key()
	if err := h.runCommit("commit", "--quiet", "-m", "chore(pocket): close "+h.ID()+" "+h.phase.Key(), "-m", trailer); err != nil {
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

// stage returns what then differs from HEAD: git may find that only line ends did.
func (h *handoff) stage(records []git.Dirt) (paths []string, err error) {
	var unstaged []string
	for _, record := range records {
		if record.Unstaged {
			unstaged = append(unstaged, record.Path)
		}
	}
	if len(unstaged) > 0 {
		if err = h.Git.Stage(unstaged); err == nil {
			records, _, _, err = h.uncommitted()
		}
	}
	for _, record := range records {
		paths = append(paths, h.Stored(world.Join(h.Top, record.Path)))
	}
	return paths, err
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
