package checkout

import (
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
	"pocketto/core/model/read"
	"pocketto/core/model/snapshot"
)

// HandoffMarker is a file that exists from the first step of a handoff to its last.
func HandoffMarker(repo *git.Repo, planID, phaseKey string) string {
	return repo.Private("handoff", planID+"."+phaseKey)
}

// HandedOff reports whether a stacked phase's handoff has run to its end.
func HandedOff(s *load.Plan, phase *execlog.Phase) (bool, error) {
	if next := s.Log.After(phase); phase.Status() != execlog.Done || next != nil && next.Branch() == "" {
		return false, nil
	}
	if s.Git != nil {
		if marker, err := s.W.Stat(HandoffMarker(s.Git, s.ID(), phase.Key())); marker.Exists() || err != nil {
			return false, err
		}
	}
	snapshot, err := s.W.Stat(s.Path(closeout.SnapshotFile(phase.Key())))
	return snapshot.Exists(), err
}

// AwaitingHandoff is the first DONE phase of an open, stacked plan that is not handed off, or nil.
func AwaitingHandoff(s *load.Plan) (*execlog.Phase, error) {
	for _, phase := range s.Log.Phases {
		if s.Log.Stacked() && s.Log.Status() != execlog.Done && phase.Status() == execlog.Done {
			if done, err := HandedOff(s, phase); !done {
				return phase, err
			}
		}
	}
	return nil, nil
}

// HandoffTrailer marks the commit that ends a phase.
const HandoffTrailer = "Pocket-Handoff"

// AtHandoffCommit reports whether HEAD carries the phase's trailer.
func AtHandoffCommit(s *load.Plan, phase *execlog.Phase) (bool, error) {
	value, err := s.Git.Trailer(HandoffTrailer)
	return value == s.Label()+"/"+phase.Key() || value == s.ID()+"/"+phase.Key(), err
}

func gatherNextBranch(s *load.Plan, h *snapshot.Handoff, phase *execlog.Phase) (err error) {
	h.NextTip = s.History.Resolve(git.BranchRef(h.NextBranch))
	if h.NextTip == "" {
		h.InTheWay, err = s.Git.BranchBelow(h.NextBranch)
		return err
	}
	ignored, err := s.Git.Ignored([]string{s.FromTop(s.Path(execlog.File))})
	h.RecordsIgnored = len(ignored) > 0
	if err != nil || h.NextTip == s.History.Head || s.History.Head == "" {
		return err
	}
	fork, err := s.Git.MergeBase(h.NextTip, s.History.Head)
	if fork == s.History.Head {
		h.NextAhead, err = AtHandoffCommit(s, phase)
	}
	return err
}

// GatherHandoff gathers the phase and everything that its handoff needs.
func GatherHandoff(s *load.Plan, phase *execlog.Phase) (*snapshot.Handoff, error) {
	if refusal := s.NeedGit(); refusal != nil {
		return nil, refusal
	}
	h := &snapshot.Handoff{}
	if next := s.Log.After(phase); next != nil {
		h.NextBranch = s.StackBranch(next.Key())
	}
	err := s.Gather(git.BranchRef(h.NextBranch))
	if err != nil {
		return nil, err
	}
	if h.NextBranch != "" {
		if err := gatherNextBranch(s, h, phase); err != nil {
			return nil, err
		}
	}
	if h.Closeout, err = read.Closeout(s.W, s.Dir); err != nil {
		return nil, err
	}
	if h.Copy, _, err = store.ReadBytes(s.W, s.Path(closeout.SnapshotFile(phase.Key()))); err != nil {
		return nil, err
	}
	if h.Journal, h.NoJournal, err = s.Journal(); err != nil {
		return nil, err
	}
	if h.Dirt, err = s.Git.Status(); err != nil {
		return nil, err
	}
	h.Dirt = WithoutLeavings(s, s.Top, h.Dirt)
	if h.HasIdentity, err = s.Git.HasIdentity(); err != nil {
		return nil, err
	}
	trees, err := s.Git.Worktrees()
	for _, tree := range trees {
		if len(trees) > 1 && (tree.Branch == "" || tree.Branch != s.History.Branch) {
			h.Worktrees = append(h.Worktrees, tree)
		}
	}
	return h, err
}
