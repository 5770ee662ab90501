package history

import (
	"maps"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

// trunks names the branches on which other people's work arrives.
type trunks []string

func trunksOf(log *execlog.Log) trunks {
	stackBase := log.Header.Child("phase_branches").Child("root_base").Text("branch")
	return trunks{"main", "master", "trunk", "develop", stackBase}
}

func (t trunks) refs() []string {
	refs := []string{"refs/remotes/origin/HEAD"}
	for _, name := range t {
		refs = append(refs, git.BranchRef(name), "refs/remotes/origin/"+name, "refs/remotes/upstream/"+name)
	}
	return refs
}

func (h *History) markTrunks(t trunks) {
	h.onTrunk = h.Branch == "" || slices.Contains(t, h.Branch)
	h.trunk = map[string]bool{}
	h.published = map[string]bool{}
	for _, ref := range t.refs() {
		h.markFirstParents(h.ids[ref])
		if strings.HasPrefix(ref, "refs/remotes/") {
			maps.Copy(h.published, h.Reach(h.ids[ref]))
		}
	}
	// Pushing the merge that `git pull` made takes the commits pulled off every trunk's first-parent line.
	for _, commit := range h.Commits {
		if name := commit.MergedBranch(); name != "" && slices.Contains(t, name) {
			h.markFirstParents(commit.Parents[1])
		}
	}
}

// Published reports a commit that a remote's trunk holds. Where the plan runs on the
// trunk itself, nothing else tells what was pulled from what was written here.
func (h *History) Published(commit *git.Commit) bool { return h.published[commit.ID] }

func (h *History) markFirstParents(tip string) {
	for commit := h.Get(tip); commit != nil && !h.trunk[commit.ID]; commit = h.Get(commit.FirstParent()) {
		h.trunk[commit.ID] = true
	}
}
