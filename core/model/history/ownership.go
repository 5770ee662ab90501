package history

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

// SharedKey marks a task that the user accepted with no commit of its own.
const SharedKey = "duplicate_sha_allowed"

// ownership divides the commits among tasks by ancestry, whatever the order of the log.
type ownership struct {
	order     []*execlog.Task // oldest commit first
	ranges    map[*execlog.Task][]*git.Commit
	claimed   map[string]bool // by a task
	corrected map[string]bool
	upstream  map[string]bool            // slid under the plan's commits by a rebase or squash
	closed    map[string]bool            // seen by the pass of a closed phase
	owners    map[string][]*execlog.Task // by file, filled on first use
}

// claim gives each DONE task its range, and returns every commit given out.
func (h *History) claim(reviews Reviewed) []*git.Commit {
	h.ranges, h.claimed, h.corrected = map[*execlog.Task][]*git.Commit{}, map[string]bool{}, map[string]bool{}
	h.closed = map[string]bool{}
	var given []*git.Commit
	tips := map[*execlog.Task]*git.Commit{}
	for _, record := range Records(h.log) {
		commit := h.Get(h.Current(record.Stored))
		if commit != nil && record.Task != nil {
			tips[record.Task], h.order = commit, append(h.order, record.Task)
		} else if commit != nil && record.Correction != nil {
			for _, part := range h.Fixes(record.Correction) {
				given = append(given, part)
				h.markCorrection(part)
			}
		}
	}
	for task, tip := range tips {
		if tip.ID != h.Stored(task.Commit()) {
			delete(h.corrected, tip.ID) // a squash holds tasks and their corrections alike
		}
	}
	h.markUpstream()
	for _, phase := range h.log.Phases {
		if pass := reviews.Pass(phase); phase.Status() == execlog.Done && pass.Passes() {
			h.Walk(h.Stored(pass.Commit()), func(commit *git.Commit) bool {
				seen := h.closed[commit.ID]
				h.closed[commit.ID] = true
				return !seen
			})
		}
	}
	borrows := func(task *execlog.Task) bool { return task.Bool(SharedKey) || reviews.Verdict(task).Stub() }
	sort.SliceStable(h.order, func(a, b int) bool {
		if first, second := tips[h.order[a]], tips[h.order[b]]; first != second {
			return first.Age > second.Age
		}
		return !borrows(h.order[a]) && borrows(h.order[b])
	})
	for _, task := range h.order {
		earlier := h.closed
		if task.Phase.Status() == execlog.Done {
			earlier = nil
		}
		h.ranges[task] = h.unclaimed(tips[task].ID, true, earlier)
		for _, commit := range h.ranges[task] {
			h.claimed[commit.ID] = true
		}
		h.claimed[tips[task].ID] = true
		given = append(given, h.ranges[task]...)
	}
	return given
}

// Fixes lists a correction's commits: one, or all of a merge that a rebase flattened. None means that it is lost.
func (h *History) Fixes(correction *execlog.Correction) []*git.Commit {
	current := h.Get(h.Current(correction.Commit()))
	if current == nil {
		return nil
	}
	commits := []*git.Commit{current}
	for _, link := range h.links(correction.Commit()) {
		for _, id := range link.Texts("parts") {
			if part := h.Get(id); part != nil && link.Text("to") == current.ID && !slices.Contains(commits, part) {
				commits = append(commits, part)
			}
		}
	}
	return commits
}

func (h *History) markCorrection(commit *git.Commit) {
	h.corrected[commit.ID] = true
	if commit.IsMerge() {
		before := h.Reach(commit.FirstParent())
		h.Walk(commit.ID, func(side *git.Commit) bool {
			h.corrected[side.ID] = h.corrected[side.ID] || !before[side.ID]
			return !before[side.ID]
		})
	}
}

// markUpstream finds the commits that each relink says were new beneath the plan's.
func (h *History) markUpstream() {
	h.upstream = map[string]bool{}
	recorded := map[string]bool{}
	for _, record := range Records(h.log) {
		recorded[h.Current(record.Stored)] = true
	}
	for _, link := range h.log.Relinks() {
		if onto := link.Text("onto"); h.live[onto] {
			before := h.Reach(link.Text("forked_at"))
			h.Walk(onto, func(commit *git.Commit) bool {
				isNew := !before[commit.ID] && !recorded[commit.ID] && !h.upstream[commit.ID]
				h.upstream[commit.ID] = h.upstream[commit.ID] || isNew
				return isNew
			})
		}
	}
}

// unclaimed lists, newest first, what tip reaches that is neither recorded nor
// other people's. A trunk's commits are other people's, unless the work itself
// was done on that trunk.
func (h *History) unclaimed(tip string, mayBeOnTrunk bool, skip map[string]bool) []*git.Commit {
	var commits []*git.Commit
	ownLine := map[string]bool{}
	if mayBeOnTrunk && h.trunk[tip] {
		for commit := h.Get(tip); commit != nil && !h.claimed[commit.ID]; commit = h.Get(commit.FirstParent()) {
			ownLine[commit.ID] = true
		}
	}
	h.Walk(tip, func(commit *git.Commit) bool {
		if h.claimed[commit.ID] || skip[commit.ID] || h.trunk[commit.ID] && !ownLine[commit.ID] {
			return false
		}
		if !h.corrected[commit.ID] && !h.upstream[commit.ID] {
			commits = append(commits, commit)
		}
		return true
	})
	return git.NewestFirst(commits)
}

// Unclaimed lists, newest first, the plan's commits up to tip that the log does not account for.
func (h *History) Unclaimed(tip string) []*git.Commit { return h.unclaimed(tip, h.onTrunk, h.closed) }

// Ahead lists, newest first, the commits of a task's branch that HEAD lacks.
func (h *History) Ahead(tip string) []*git.Commit { return h.unclaimed(tip, false, h.live) }

// Range lists, newest first, a DONE task's own commits.
func (h *History) Range(task *execlog.Task) []*git.Commit { return h.ranges[task] }

// Owners lists the tasks that last touched these files before a commit.
func (h *History) Owners(files []string, before string) []string {
	if h.owners == nil {
		h.owners = map[string][]*execlog.Task{}
		for _, task := range h.order {
			files := h.Files(h.ranges[task]...)
			// A squash is the range of its first task; the relinks remember whose each file was.
			for _, link := range h.links(task.Commit()) {
				files = append(files, link.Texts("files")...)
			}
			for _, file := range files {
				h.owners[file] = append(h.owners[file], task)
			}
		}
	}
	isEarlier := map[*execlog.Task]bool{}
	for _, task := range h.order {
		isEarlier[task] = before == "" || !h.Contains(h.Current(task.Commit()), before)
	}
	ids := map[string]bool{}
	for _, file := range files {
		for _, task := range slices.Backward(h.owners[file]) {
			if isEarlier[task] {
				ids[task.ID] = true
				break
			}
		}
	}
	return slices.Sorted(maps.Keys(ids))
}

// Affected lists the tasks that a correction touches. We store the answer, so
// that it outlasts the commits; for pocketto-pi's entries it is worked out.
func (h *History) Affected(correction *execlog.Correction) []string {
	ids := correction.Texts("affected_tasks")
	if ids == nil {
		// pocketto-pi stores unusual paths quoted, so git's own list counts too.
		commit := h.Current(correction.Commit())
		ids = h.Owners(append(correction.Texts("files"), h.Changed(commit)...), commit)
	}
	if id := correction.ForTask(); id != "" {
		ids = append(ids, id)
	}
	for i := range ids {
		ids[i] = strings.ToUpper(ids[i])
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Touching lists the corrections of a phase that affect a task.
func (h *History) Touching(phase *execlog.Phase, task *execlog.Task) []*execlog.Correction {
	return slices.DeleteFunc(slices.Clone(phase.Corrections), func(c *execlog.Correction) bool {
		return !slices.Contains(h.Affected(c), task.ID)
	})
}

// Stray lists, oldest first, the commits with changes to the code that no task or correction covers.
func (h *History) Stray() []*git.Commit {
	stray := slices.DeleteFunc(h.Unclaimed(h.Head), func(commit *git.Commit) bool { return !h.HasFiles(commit) })
	slices.Reverse(stray)
	return stray
}
