package history

import (
	"maps"
	"slices"

	"pocketto/core/base/git"
)

// SameCode reports whether a stored commit and a commit of this clone differ in records at most.
// It follows both down their first parents until they meet. What is not known counts as a difference.
func (h *History) SameCode(stored, id string) bool {
	ends := [2]string{h.Stored(stored), id}
	if ends[0] == "" {
		return false
	}
	var changes [2][]git.Change
	for ends[0] != ends[1] {
		newer := 0
		if first, second := h.Get(ends[0]), h.Get(ends[1]); first == nil || second != nil && second.Age < first.Age {
			newer = 1
		}
		commit := h.Get(ends[newer])
		if commit == nil || h.diffs[commit.ID] == nil {
			return false
		}
		changes[newer] = append(changes[newer], h.diffs[commit.ID].Whole...)
		ends[newer] = commit.FirstParent()
	}
	return maps.Equal(h.codeAfter(changes[0]), h.codeAfter(changes[1]))
}

// codeAfter is the content of each file of the code that some changes, newest first, leave changed.
func (h *History) codeAfter(changes []git.Change) map[string]string {
	slices.Reverse(changes)
	contents := map[string]string{}
	for _, change := range git.Net(changes) {
		if h.isCode(change.Path) {
			contents[change.Path] = change.After
		}
	}
	return contents
}

// Versions lists, oldest first, the baseline and each commit since that changed a file.
func (h *History) Versions(file string) (commits []string) {
	if h.floor != "" {
		commits = append(commits, h.floor)
	}
	for _, commit := range slices.Backward(h.Commits) {
		if h.live[commit.ID] && slices.Contains(h.Changed(commit.ID), file) {
			commits = append(commits, commit.ID)
		}
	}
	return commits
}
