package history

// One commit may change 100,000 files, and the gates ask about it once for each
// task and more. So every answer here is worked out once for a snapshot.

import (
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/format/plan"
)

// fileCache holds the answers. Its lists are shared, and never changed.
type fileCache struct {
	codeChanges map[string][]git.Change // by commit
	netFiles    map[string][]string     // by the commits' ids, joined
}

func newFileCache() fileCache {
	return fileCache{codeChanges: map[string][]git.Change{}, netFiles: map[string][]string{}}
}

// Changed lists a commit's paths against its first parent, records included.
func (h *History) Changed(id string) []string {
	var paths []string
	if diff := h.diffs[id]; diff != nil {
		for _, change := range diff.Whole {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// ChangesCode reports whether the code differs from that of the commit's first parent.
func (h *History) ChangesCode(commit *git.Commit) bool {
	diff := h.diffs[commit.ID]
	return diff != nil && slices.ContainsFunc(diff.Whole, func(change git.Change) bool { return h.isCode(change.Path) })
}

// HasFiles reports whether Files lists any for a commit.
func (h *History) HasFiles(commit *git.Commit) bool {
	diff := h.diffs[commit.ID]
	return diff != nil && slices.ContainsFunc(diff.Own, func(change git.Change) bool { return h.isCode(change.Path) })
}

// Files lists the code that some commits, newest first, leave changed.
func (h *History) Files(commits ...*git.Commit) []string {
	return slices.Clone(h.SharedFiles(commits...))
}

func (h *History) SharedFiles(commits ...*git.Commit) []string {
	var ids []string
	for _, commit := range slices.Backward(commits) {
		if h.diffs[commit.ID] != nil {
			ids = append(ids, commit.ID)
		}
	}
	key := strings.Join(ids, " ")
	if files, known := h.netFiles[key]; known {
		return files
	}
	var changes []git.Change
	if len(ids) == 1 {
		changes = h.changesToCode(ids[0])
	} else {
		for _, id := range ids {
			changes = append(changes, h.changesToCode(id)...)
		}
		changes = git.Net(changes)
	}
	files := slices.Grow([]string(nil), len(changes))
	for _, change := range changes {
		files = append(files, change.Path)
	}
	slices.Sort(files)
	h.netFiles[key] = files
	return files
}

func (h *History) changesToCode(id string) []git.Change {
	changes, known := h.codeChanges[id]
	if !known {
		changes = slices.DeleteFunc(slices.Clone(h.diffs[id].Own), func(c git.Change) bool { return !h.isCode(c.Path) })
		h.codeChanges[id] = changes
	}
	return changes
}

// CountCovered counts the files of a sorted list that any of the declared paths takes in.
// Those of one path stand together, so two long lists are never compared pair by pair.
func CountCovered(declared, sorted []string) int {
	covered := map[int]bool{}
	for _, path := range declared {
		prefix := plan.Stem(path)
		at, _ := slices.BinarySearch(sorted, prefix)
		for ; at < len(sorted) && strings.HasPrefix(sorted[at], prefix); at++ {
			if Declares([]string{path}, sorted[at]) {
				covered[at] = true
			}
		}
	}
	return len(covered)
}

// Declares reports whether any of the declared paths takes in a file.
func Declares(declared []string, file string) bool {
	return slices.ContainsFunc(declared, func(path string) bool { return plan.Covers(path, file) })
}

// Gitlinks lists the submodules that a commit adds or moves.
func (h *History) Gitlinks(id string) []git.Gitlink {
	var links []git.Gitlink
	if diff := h.diffs[id]; diff != nil {
		for _, change := range diff.Whole {
			if link, found := change.Gitlink(); found {
				links = append(links, link)
			}
		}
	}
	return links
}
