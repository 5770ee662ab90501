package history

import (
	"slices"

	"pocketto/core/base/git"
)

// NetChanges is what some commits, newest first, do to the code when taken together.
func (h *History) NetChanges(commits []*git.Commit) []git.Change {
	var changes []git.Change
	for _, commit := range slices.Backward(commits) {
		if h.diffs[commit.ID] != nil {
			changes = append(changes, h.changesToCode(commit.ID)...)
		}
	}
	return git.Net(changes)
}
