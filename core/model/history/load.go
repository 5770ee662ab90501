package history

import (
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
)

// Repository is what a history is made from: git, or a test's list of commits. A History does not keep it.
type Repository interface {
	Shallow() bool
	Branch() (string, error)
	Commits(revisions ...string) (map[string]string, error)
	Graph(tips, floors []string) (*git.Graph, error)
	Diffs(commits []*git.Commit) (map[string]*git.Diff, error)
	PatchIDs(commits []string, counts func(file string) bool) (map[string]string, error)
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

// Load reads the commits since the plan started, and those that the revisions name.
func Load(repo Repository, plan Subject, revisions []string) (*History, error) {
	branch, err := repo.Branch()
	if err != nil {
		return nil, err
	}
	h := &History{Branch: branch, Shallow: repo.Shallow(), fileCache: newFileCache()}
	h.log, h.logFile, h.isCode = plan.Log, plan.LogFile, plan.IsCode
	h.relinks = map[string][]*jsondoc.Object{}
	for _, link := range plan.Log.Relinks() {
		key := linkKey(link.Text("from"))
		h.relinks[key] = append(h.relinks[key], link)
	}
	trunks := trunksOf(plan.Log)
	if err := h.loadGraph(repo, slices.Concat([]string{"HEAD"}, revisions, trunks.refs())); err != nil {
		return nil, err
	}
	h.markTrunks(trunks)
	owned := h.claim(plan.Reviews)
	h.diffs, err = repo.Diffs(slices.Concat(owned, h.behind(revisions), h.Unclaimed(h.Head)))
	return h, err
}

// loadGraph reads all from the revisions and the log's own commits down to the baseline.
func (h *History) loadGraph(repo Repository, revisions []string) (err error) {
	for _, record := range Records(h.log) {
		if git.IsID(record.Stored) {
			revisions = append(revisions, h.aliases(record.Stored)...)
		}
	}
	if h.ids, err = repo.Commits(revisions...); err != nil {
		return err
	}
	h.Head = h.ids["HEAD"]
	var tips []string
	for _, revision := range revisions {
		if id := h.ids[revision]; id != "" {
			tips = append(tips, id)
		}
	}
	if err := h.standOn(repo, tips, h.Latest(h.log.Baseline())); err != nil {
		return err
	}
	// When a relinked rebase is undone, an earlier baseline holds again.
	if baseline := h.Current(h.log.Baseline()); baseline != "" && baseline != h.floor {
		return h.standOn(repo, tips, baseline)
	}
	return nil
}

// standOn loads the graph from the tips down to a floor, which may be empty.
func (h *History) standOn(repo Repository, tips []string, floor string) (err error) {
	var floors []string
	if floor != "" {
		floors = []string{floor}
	}
	h.floor = floor
	h.Graph, err = repo.Graph(tips, floors)
	h.live = h.Reach(h.Head)
	return err
}

// behind lists the commits that some revisions name, and those before them that HEAD lacks.
func (h *History) behind(revisions []string) (commits []*git.Commit) {
	for _, revision := range revisions {
		commit := h.Get(h.ids[revision])
		if commit == nil {
			continue
		}
		commits = append(commits, commit)
		if !h.live[commit.ID] {
			commits = append(commits, h.Ahead(commit.ID)...)
		}
	}
	return commits
}
