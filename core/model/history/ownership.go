package history

// The log names only the last commit of a task, yet its audit must see all of
// them. A task therefore owns what its commit reaches and nobody else has a
// better claim to. Corrections are set apart first, then the commits of other
// people: those of a trunk, and those that a rebase slid under the plan. The
// tasks then take what is left, the oldest first, so that each stops where the
// one before it ended. What no task reaches is unclaimed: work under way, or a fix.

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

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
	tips := h.taskTips()
	given := h.markCorrections(tips)
	h.markUpstream()
	h.markClosed(reviews)
	h.orderTasks(tips, reviews)
	h.ranges, h.claimed = map[*execlog.Task][]*git.Commit{}, map[string]bool{}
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

// taskTips is the commit of each DONE task that HEAD's history still holds.
func (h *History) taskTips() map[*execlog.Task]*git.Commit {
	tips := map[*execlog.Task]*git.Commit{}
	for _, record := range Records(h.log) {
		if commit := h.Get(h.Current(record.Stored)); commit != nil && record.Task != nil {
			tips[record.Task] = commit
			h.order = append(h.order, record.Task)
		}
	}
	return tips
}

// orderTasks puts the oldest commit first. Of tasks that share one, its author comes before those that borrow it.
func (h *History) orderTasks(tips map[*execlog.Task]*git.Commit, reviews Reviewed) {
	borrows := func(task *execlog.Task) bool { return task.Bool(execlog.SharedKey) || reviews.Verdict(task).Stub() }
	sort.SliceStable(h.order, func(a, b int) bool {
		if first, second := tips[h.order[a]], tips[h.order[b]]; first != second {
			return first.Age > second.Age
		}
		return !borrows(h.order[a]) && borrows(h.order[b])
	})
}

// markCorrections sets the corrections' commits apart, and returns them.
func (h *History) markCorrections(tips map[*execlog.Task]*git.Commit) (fixes []*git.Commit) {
	h.corrected = map[string]bool{}
	for _, phase := range h.log.Phases {
		for _, correction := range phase.Corrections {
			fixes = append(fixes, h.Fixes(correction)...)
		}
	}
	for _, fix := range fixes {
		h.markCorrection(fix)
	}
	for task, tip := range tips {
		if relinked := tip.ID != h.Stored(task.Commit()); relinked {
			delete(h.corrected, tip.ID) // a squash holds tasks and their corrections alike
		}
	}
	return fixes
}

func (h *History) markClosed(reviews Reviewed) {
	h.closed = map[string]bool{}
	for _, phase := range h.log.Phases {
		pass := reviews.Pass(phase)
		if phase.Status() != execlog.Done || !pass.Passes() {
			continue
		}
		h.Walk(h.Stored(pass.Commit()), func(commit *git.Commit) bool {
			seen := h.closed[commit.ID]
			h.closed[commit.ID] = true
			return !seen
		})
	}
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
