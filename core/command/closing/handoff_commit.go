package closing

import (
	"path"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/command/records"
	"pocketto/core/model/checkout"
)

// commitPhase makes the commit that ends the phase.
func (h *handoff) commitPhase() error {
	subject := "chore(pocket): close " + h.Label() + " " + h.phase.Key()
	trailer := checkout.HandoffTrailer + ": " + h.Label() + "/" + h.phase.Key()
	commit, err := records.TryCommit(h.Locked, subject+"\n\n"+trailer)
	if err != nil {
		return err
	}
	if commit.Refusal != nil {
		return h.commitFailure(commit, subject, trailer)
	}
	h.warnOfStrays(commit.Left.Unexpected)
	if commit.Paths == nil {
		already, err := checkout.AtHandoffCommit(h.Plan, h.phase)
		if !already {
			h.result.Steps.Commit, h.result.Commit.ID = StepSkipped, ""
		}
		return err
	}
	h.History.Head = commit.Head
	h.result.Steps.Commit = StepCommitted
	h.result.Commit = HandoffCommit{ID: commit.Head, Paths: commit.Paths}
	if left := slices.Concat(commit.Left.Foreign, commit.Left.Records); len(left) > 0 {
		const message = "the records are committed, but a hook left changes: %s"
		return diag.Fail("HANDOFF_DIRTY_AFTER_COMMIT", message, diag.Some(left)).
			With(diag.Details{Paths: left}).
			Remedy("commit or discard them, and repeat the command")
	}
	return nil
}

// warnOfStrays names files in the plan's folder that are no records, and a spec that is kept elsewhere.
func (h *handoff) warnOfStrays(unexpected []string) {
	if unexpected != nil {
		const message = "these are not records of the plan, and were not committed: %s"
		h.result.Warnings.Add(diag.Warn("unexpected-file", message, diag.Some(unexpected)).
			With(diag.Details{Paths: unexpected}).
			Remedy("commit those that belong in the repository yourself"))
	}
	if h.Spec.Dir != "" && path.Base(h.Spec.Dir) != h.ID() {
		h.result.Warnings.Add(diag.Warn("spec-folder", "the spec's folder is not this plan's own").
			In(h.Spec.Dir).
			Remedy("give the two folders the same name"))
	}
}

func (h *handoff) commitFailure(commit records.Attempt, subject, trailer string) error {
	outcome := *commit.Refusal
	refusedByHook := outcome.Ending == world.Exited && outcome.Status == 1
	switch {
	case outcome.Ending == world.TimedOut:
		add := h.OnPaths(commit.Left.Records, "add")
		byHand := h.OnPaths(commit.Left.Records, "commit", "-m", subject, "-m", trailer)
		return h.Git.Failure("HANDOFF_COMMIT_TIMEOUT", "commit", outcome).
			Remedy("commit by hand, and repeat the command: %s && %s", add, byHand)
	case refusedByHook:
		return h.Git.Failure("HANDOFF_COMMIT_FAILED", "commit", outcome).
			Remedy("satisfy the hook and repeat the command")
	}
	return h.Git.Failure("GIT_COMMIT_FAILED", "commit", outcome)
}
