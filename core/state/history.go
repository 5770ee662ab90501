package state

import (
	"slices"
	"strings"

	"pocketto/core/execlog"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/review"
)

// Other people's work arrives on these branches, and on a stack's root base.
var trunkNames = []string{"main", "master", "trunk", "develop"}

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
	ownership
	fileCache
}

// Subject is the plan whose history is wanted.
type Subject struct {
	Log     *execlog.Log
	LogFile string                 // from the repository's top
	IsCode  func(file string) bool // tells work from records
	Reviews Reviewed
}

// Reviewed is what ownership needs to know of the reviews.
type Reviewed interface {
	Verdict(*execlog.Task) *review.Verdict
	Pass(*execlog.Phase) *review.Pass
}

// loadHistory reads the commits since the plan started, and those that the revisions name.
func loadHistory(repo *git.Repo, s Subject, revisions []string) (*History, error) {
	h := &History{log: s.Log, logFile: s.LogFile, isCode: s.IsCode, Shallow: repo.Shallow(), trunk: map[string]bool{}}
	h.fileCache = newFileCache()
	h.relinks = map[string][]*jsondoc.Object{}
	for _, link := range s.Log.Relinks() {
		key := linkKey(link.Text("from"))
		h.relinks[key] = append(h.relinks[key], link)
	}
	var err error
	if h.Branch, err = repo.Branch(); err != nil {
		return nil, err
	}
	names := append(slices.Clone(trunkNames), s.Log.Header.Child("phase_branches").Child("root_base").Text("branch"))
	h.onTrunk = h.Branch == "" || slices.Contains(names, h.Branch)
	trunks := []string{"refs/remotes/origin/HEAD"}
	for _, name := range names {
		trunks = append(trunks, git.BranchRef(name), "refs/remotes/origin/"+name, "refs/remotes/upstream/"+name)
	}
	asked := slices.Concat([]string{"HEAD"}, revisions, trunks)
	for _, record := range Records(s.Log) {
		if git.IsID(record.Stored) {
			asked = append(asked, h.aliases(record.Stored)...)
		}
	}
	if h.ids, err = repo.Commits(asked...); err != nil {
		return nil, err
	}
	h.Head = h.ids["HEAD"]
	var tips []string
	for _, revision := range asked {
		if id := h.ids[revision]; id != "" {
			tips = append(tips, id)
		}
	}
	if err := h.standOn(repo, tips, h.Latest(s.Log.Baseline())); err != nil {
		return nil, err
	}
	// When a relinked rebase is undone, an earlier baseline holds again.
	if baseline := h.Current(s.Log.Baseline()); baseline != "" && baseline != h.floor {
		if err := h.standOn(repo, tips, baseline); err != nil {
			return nil, err
		}
	}
	for _, ref := range trunks {
		h.markTrunk(h.ids[ref])
	}
	// Pushing the merge that `git pull` made takes the commits pulled off every trunk's first-parent line.
	for _, commit := range h.Commits {
		if name := commit.MergedBranch(); name != "" && slices.Contains(names, name) {
			h.markTrunk(commit.Parents[1])
		}
	}
	needed := h.claim(s.Reviews)
	for _, revision := range revisions {
		if commit := h.Get(h.ids[revision]); commit != nil {
			needed = append(needed, commit)
			if !h.live[commit.ID] {
				needed = append(needed, h.Ahead(commit.ID)...)
			}
		}
	}
	h.diffs, err = repo.Diffs(append(needed, h.Unclaimed(h.Head)...))
	return h, err
}

// standOn loads the graph from the tips down to a floor, which may be empty.
func (h *History) standOn(repo *git.Repo, tips []string, floor string) (err error) {
	var floors []string
	if h.floor = floor; floor != "" {
		floors = []string{floor}
	}
	h.Graph, err = repo.Graph(tips, floors)
	h.live = h.Reach(h.Head)
	return err
}

func (h *History) markTrunk(tip string) {
	for commit := h.Get(tip); commit != nil && !h.trunk[commit.ID]; commit = h.Get(commit.FirstParent()) {
		h.trunk[commit.ID] = true
	}
}

// Record is a commit that the log names.
type Record struct {
	Stored     string
	Task       *execlog.Task       // set for a done_sha
	Correction *execlog.Correction // set for a correction; with neither, it is the baseline
}

// Label names the record in a message.
func (r Record) Label() string {
	switch {
	case r.Task != nil:
		return r.Task.ID
	case r.Correction != nil:
		return "correction " + git.Short(r.Stored)
	}
	return "the baseline"
}

// Records lists the log's commits: the baseline, then phase by phase.
func Records(log *execlog.Log) []Record {
	var records []Record
	if log.Baseline() != "" {
		records = append(records, Record{Stored: log.Baseline()})
	}
	for _, phase := range log.Phases {
		records = append(records, PhaseRecords(phase)...)
	}
	return records
}

// PhaseRecords lists a phase's commits: its tasks', then its corrections.
func PhaseRecords(phase *execlog.Phase) []Record {
	var records []Record
	for _, task := range phase.Tasks {
		if task.Commit() != "" {
			records = append(records, Record{Stored: task.Commit(), Task: task})
		}
	}
	for _, correction := range phase.Corrections {
		records = append(records, Record{Stored: correction.Commit(), Correction: correction})
	}
	return records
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
	return slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return !git.IsID(r.Stored) || h.Current(r.Stored) != "" })
}

// BeforePlan reports whether a commit is the baseline or older.
func (h *History) BeforePlan(id string) bool { return h.floor != "" && h.Get(id) == nil }

// Reviews reports whether a review is of exactly this commit or, for a merge, of the tip merged.
func (h *History) Reviews(reviewed, id string) bool {
	reviewed = h.Stored(reviewed)
	commit := h.Get(id)
	return reviewed != "" && (reviewed == id || commit.IsMerge() && len(commit.Parents) == 2 && commit.Parents[1] == reviewed)
}

// Covers reports whether a review saw a stored commit, under any of its aliases.
func (h *History) Covers(reviewed, stored string) bool {
	seen := h.Stored(reviewed)
	return slices.ContainsFunc(h.aliases(stored), func(alias string) bool {
		id := h.Stored(alias)
		return git.SameID(reviewed, alias) || id != "" && seen != "" && (h.Reviews(reviewed, id) || h.Contains(seen, id))
	})
}

// Saw reports whether evidence recorded at one commit takes in a commit of this clone.
func (h *History) Saw(recorded, id string) bool {
	seen := h.Stored(recorded)
	return seen != "" && h.Contains(seen, id)
}
