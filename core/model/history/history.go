// Package history knows the commits since a plan started, and whose each is.
//
// The log names commits by id, and a rebase or a squash gives them new ones. The
// stored id never changes; a relink adds an alias beside it. So an id goes by
// three names here: Stored is the commit as written, Latest its newest alias that
// this clone has, and Current the alias that HEAD's history holds. Every question
// is answered by ancestry, never by time or by the order of the log.
package history

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/execlog"
)

// History is the commits since a plan started, and whose each is.
type History struct {
	*git.Graph
	Head    string // empty before the first commit
	Branch  string // empty when HEAD is detached
	Shallow bool   // older commits may be missing from this clone

	log     *execlog.Log
	logFile string // from the top
	isCode  func(file string) bool
	ids     map[string]string // revisions that name a commit of this clone
	floor   string            // where the graph stops: the baseline, if this clone has it
	live    map[string]bool   // what HEAD reaches
	trunk   map[string]bool   // the first-parent lines of the trunks
	onTrunk bool              // HEAD is a trunk, or detached
	diffs   map[string]*git.Diff
	relinks map[string][]*jsondoc.Object // by the start of the stored commit

	published map[string]bool // what the remotes' trunks reach
	ownership
	fileCache
}

// Resolve is the commit that a gathered revision names, or empty.
func (h *History) Resolve(revision string) string {
	if h.Get(revision) != nil || revision == h.floor {
		return revision
	}
	return h.ids[revision]
}

// Stored resolves a value from a file, where only an id will do: "HEAD" has moved since.
func (h *History) Stored(value string) string {
	if id := h.Resolve(value); git.IsID(value) && strings.HasPrefix(id, strings.ToLower(value)) {
		return id
	}
	return ""
}

func linkKey(id string) string { return strings.ToLower(id[:min(len(id), 7)]) }

// links lists the relinks of a stored commit, oldest first.
func (h *History) links(stored string) []*jsondoc.Object {
	return slices.DeleteFunc(slices.Clone(h.relinks[linkKey(stored)]), func(link *jsondoc.Object) bool {
		return link.Text("from") != stored && !git.SameID(link.Text("from"), stored)
	})
}

// aliases is a stored commit and what each relink made of it, oldest first.
func (h *History) aliases(stored string) []string {
	aliases := []string{stored}
	for _, link := range h.links(stored) {
		aliases = append(aliases, link.Text("to"))
	}
	return aliases
}

// Live reports whether a commit is HEAD or comes before it.
func (h *History) Live(id string) bool {
	// What lies outside the graph is older than the plan.
	return id != "" && (h.live[id] || h.Get(id) == nil && id != h.floor)
}

// Current is what stands for a stored commit in HEAD's history, or empty if it is lost.
func (h *History) Current(stored string) string {
	for _, alias := range slices.Backward(h.aliases(stored)) {
		if id := h.Stored(alias); h.Live(id) {
			return id
		}
	}
	return ""
}

// Latest is the newest alias of a stored commit that this clone still has, live or not.
func (h *History) Latest(stored string) string {
	for _, alias := range slices.Backward(h.aliases(stored)) {
		if id := h.Stored(alias); id != "" {
			return id
		}
	}
	return ""
}

// Lost keeps the records that HEAD's history no longer holds.
func (h *History) Lost(records []Record) []Record {
	return slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return !h.isLost(r) })
}

func (h *History) isLost(r Record) bool { return git.IsID(r.Stored) && h.Current(r.Stored) == "" }

// BeforePlan reports whether a commit is the baseline or older.
func (h *History) BeforePlan(id string) bool { return h.floor != "" && h.Get(id) == nil }

// Reviews reports whether a review is of exactly this commit or, for a merge, of the tip merged.
func (h *History) Reviews(reviewed, id string) bool {
	reviewed = h.Stored(reviewed)
	commit := h.Get(id)
	mergesReviewed := commit.IsMerge() && len(commit.Parents) == 2 && commit.Parents[1] == reviewed
	return reviewed != "" && (reviewed == id || mergesReviewed)
}

// Covers reports whether a review saw a stored commit, under any of its aliases.
func (h *History) Covers(reviewed, stored string) bool {
	seen := h.Stored(reviewed)
	return slices.ContainsFunc(h.aliases(stored), func(alias string) bool {
		id := h.Stored(alias)
		bothKnown := id != "" && seen != ""
		return git.SameID(reviewed, alias) || bothKnown && (h.Reviews(reviewed, id) || h.Contains(seen, id))
	})
}

// Saw reports whether evidence recorded at one commit takes in a commit of this clone.
func (h *History) Saw(recorded, id string) bool {
	seen := h.Stored(recorded)
	return seen != "" && h.Contains(seen, id)
}

// OnlyRecords reports a commit of the log and the like, with no unrecorded code in it or before it.
func (h *History) OnlyRecords(commit string) bool {
	inPlan := func(file string) bool { return strings.HasPrefix(file, path.Dir(h.logFile)+"/") }
	changed := h.Changed(commit)
	ofRecords := slices.ContainsFunc(changed, inPlan) && !slices.ContainsFunc(changed, h.isCode)
	return ofRecords && len(h.Files(h.Unclaimed(commit)...)) == 0
}

// MergeOf is the commit that merged a tip into HEAD's history, or else the tip.
func (h *History) MergeOf(tip string) string {
	for _, commit := range h.Unclaimed(h.Head) {
		if commit.ID != tip && h.Reviews(tip, commit.ID) {
			return commit.ID
		}
	}
	return tip
}
