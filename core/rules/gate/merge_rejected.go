package gate

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/model/snapshot"
)

// MergeRejected says why git last failed at this very merge, or is nil. Asking again unchanged would not help.
func MergeRejected(s *snapshot.Snapshot, tree *snapshot.Worktree) *diag.Finding {
	rejected := tree.Note.Rejected
	if rejected.Tip != tree.Tip || rejected.Head != s.History.Head {
		return nil
	}
	reason, log, _ := strings.Cut(rejected.Reason, "\n")
	repeat := s.Command("worktree", "merge", s.Arg(), tree.ID)
	remedy := []string{
		"remove the cause, and then: " + repeat,
		"or merge by hand, with a message that your hooks accept, and run that command to log it:",
		"  " + s.Words("git", "-C", s.Show(s.Top), "merge", "--no-ff", "-m", "<message>", tree.Branch),
		"if a hook fails only on the other tasks' files in .worktree/, the user may add --no-verify",
	}
	if log != "" {
		remedy = append(remedy, "git went on to say:")
	}
	for line := range strings.Lines(log) {
		remedy = append(remedy, "  | "+strings.TrimRight(line, "\r\n"))
	}
	return diag.Fail("GIT_MERGE_FAILED", "the merge of %s failed, and was undone. %s", tree.ID, reason).
		In(s.Top).Remedy("%s", strings.Join(remedy, "\n"))
}
