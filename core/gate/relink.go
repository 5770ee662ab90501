package gate

import (
	"slices"

	"pocketto/core/diag"
	"pocketto/core/git"
	"pocketto/core/state"
)

// Relinking judges `log relink`; the revision and the task may be empty.
func Relinking(s *state.Snapshot, revision, id string) diag.List {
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
		findings.Add(LostCommits(s, state.Records(s.Log)))
	}
	return findings
}

// RelinkCommand proposes a successor for commits that have no exact match:
// one for them all if they seem squashed, and otherwise one for the first task.
func RelinkCommand(s *state.Snapshot, unmatched []state.Successor) []string {
	at := max(slices.IndexFunc(unmatched, func(u state.Successor) bool { return u.Task != nil }), 0)
	first := unmatched[at]
	command := []string{"log", "relink", s.Arg(), "--to", git.Short(first.Likely)}
	if first.Task != nil && slices.ContainsFunc(unmatched, func(u state.Successor) bool { return u.Task != nil && u.Likely != first.Likely }) {
		command = append(command, "--task", first.Task.ID)
	}
	return command
}
