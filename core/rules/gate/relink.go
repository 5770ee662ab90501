package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// Relinking judges `log relink`; the revision and the task may be empty.
func Relinking(s *snapshot.Snapshot, revision, id string) diag.List {
	var findings diag.List
	if _, err := s.FindTask(id); id != "" {
		findings.Add(diag.Of(err)...)
	}
	if revision != "" {
		_, refusal := liveCommit(s, revision)
		findings.Add(refusal)
	}
	// A clone that stops short of the baseline cannot tell a lost commit from one that it never fetched.
	if h := s.History; h.Shallow && h.Latest(s.Log.Baseline()) == "" {
		findings.Add(LostCommits(s, history.Records(s.Log)))
	}
	return findings
}

// Succeeds refuses the user's choice of a commit that cannot hold a record's work.
func Succeeds(s *snapshot.Snapshot, successor history.Successor) *diag.Finding {
	h := s.History
	holdsWork := len(successor.Files) > 0 && !successor.IsBaseline()
	beforePlan := h.Live(h.Latest(s.Log.Baseline())) && h.BeforePlan(successor.Commit)
	if !holdsWork || !beforePlan {
		return nil
	}
	return diag.Fail("RELINK_BEFORE_PLAN", "%s is from before the plan started, so it cannot hold the work of %s",
		git.Short(successor.Commit), successor.Label()).
		Remedy("name the commit that does; if none does, make the work again and commit it")
}

// Unmatched refuses to map commits that have no exact match.
func Unmatched(s *snapshot.Snapshot, unmatched []history.Successor) *diag.Finding {
	labels := history.Labels(unmatched)
	refusal := diag.Fail("RELINK_NEEDS_DECISION",
		"no commit makes exactly the changes of %s; they were squashed, changed or dropped",
		diag.Some(labels)).
		With(diag.Details{Unmatched: labels})
	if command := RelinkCommand(s, unmatched); command != nil {
		return refusal.Remedy("the user checks where that work is now, and types: %s", s.Command(command...))
	}
	return refusal.Remedy("check out the plan's branch; or bring the work back, "+
		"as with `git cherry-pick %s`, or make it again; then: %s\n"+
		"if it lives on in other files, the user adds --to <commit>",
		git.Short(firstTask(unmatched).Stored), s.Command("log", "relink", s.Arg()))
}

func firstTask(unmatched []history.Successor) history.Successor {
	return unmatched[max(slices.IndexFunc(unmatched, func(u history.Successor) bool { return u.Task != nil }), 0)]
}

// RelinkCommand proposes a successor for commits that have no exact match:
// one for them all if they seem squashed, and otherwise one for the first task.
// It is nil when the work seems to be gone.
func RelinkCommand(s *snapshot.Snapshot, unmatched []history.Successor) []string {
	first := firstTask(unmatched)
	if first.Likely == "" {
		return nil
	}
	command := []string{"log", "relink", s.Arg(), "--to", git.Short(first.Likely)}
	elsewhere := func(u history.Successor) bool { return u.Task != nil && u.Likely != first.Likely }
	if first.Task != nil && slices.ContainsFunc(unmatched, elsewhere) {
		command = append(command, "--task", first.Task.ID)
	}
	return command
}
