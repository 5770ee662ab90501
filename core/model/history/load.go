package history

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
)

// maxPatchFiles bounds a commit whose patch is read, which for a moved folder holds every line of it twice.
const maxPatchFiles = 1000

// patchIDs identifies commits by their changes to the code: by the lines or, for a huge one, by the blobs.
func (h *History) patchIDs(repo *git.Repo, commits []string) (map[string]string, error) {
	isHuge := func(id string) bool { return len(h.changesToCode(id)) > maxPatchFiles }
	ids, err := repo.PatchIDs(slices.DeleteFunc(slices.Clone(commits), isHuge), h.isCode)
	if err != nil {
		return nil, err
	}
	for _, id := range commits {
		if isHuge(id) {
			ids[id] = git.BlobsID(h.changesToCode(id))
		}
	}
	return ids, nil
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
func Load(repo *git.Repo, s Subject, revisions []string) (*History, error) {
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

// Successors matches each lost commit with its rewritten self, in a fixed number of git processes.
func (h *History) Successors(repo *git.Repo, declared Declarations) ([]Successor, error) {
	lost := h.Lost(Records(h.log))
	if len(lost) == 0 || h.Head == "" {
		return nil, nil
	}
	r := &rewrite{
		h: h, byPatch: map[string][]*git.Commit{}, files: map[string][]string{}, taken: map[string]bool{},
		became: map[string]string{}, isTwin: map[string]bool{}, aboveTwin: map[string]bool{}, judged: map[string]bool{},
	}
	if err := r.load(repo, lost); err != nil {
		return nil, err
	}
	pairings := r.pairAll()
	var successors []Successor
	afterChange := false
	for _, p := range pairings {
		successor := Successor{Record: p.Record, Commit: r.match(p, afterChange)}
		afterChange = successor.Commit == "" || afterChange && p.twins == nil
		current := h.Current(p.Stored)
		for _, commit := range p.own {
			r.became[commit.ID] = cmp.Or(current, successor.Commit)
		}
		if current != "" {
			continue
		}
		if len(p.own) > 0 {
			successor.ForkedAt = r.forkOf(p.tip)
		}
		if successor.Commit == "" {
			if successor.Files = h.Files(p.own...); p.tip == "" {
				successor.Files = filesOf(p.Record, declared)
			}
			successor.Likely = r.likeliest(p, successor.Files)
		} else if len(p.twins) > 0 {
			if first := p.twins[len(p.twins)-1]; !r.aboveTwin[first.ID] && r.fresh.Get(first.FirstParent()) != nil {
				successor.Onto = first.FirstParent()
			}
			successor.Parts = r.parts(p)
		}
		successors = append(successors, successor)
	}
	return successors, nil
}

func (r *rewrite) load(repo *git.Repo, lost []Record) (err error) {
	h := r.h
	var tips, floors []string
	for _, record := range lost {
		if tip := h.Latest(record.Stored); tip != "" {
			tips = append(tips, tip)
		}
	}
	if floors = tips; h.Live(h.floor) {
		floors = append(slices.Clone(tips), h.floor)
	}
	if r.old, err = repo.Graph(tips, []string{h.Head}); err != nil {
		return err
	}
	if r.fresh, err = repo.Graph([]string{h.Head}, floors); err != nil {
		return err
	}
	isRead := func(commit *git.Commit) bool { return h.diffs[commit.ID] != nil }
	diffs, err := repo.Diffs(slices.DeleteFunc(slices.Concat(r.old.Commits, r.fresh.Commits), isRead))
	for id, diff := range diffs {
		h.diffs[id] = diff
	}
	if err != nil {
		return err
	}
	for _, commit := range r.fresh.Commits {
		r.files[commit.ID] = h.SharedFiles(commit)
	}
	// Only a commit that changes the same files can be the same patch.
	var compared []string
	shapes := map[string]bool{"": false}
	shape := func(commit *git.Commit) string { return strings.Join(h.SharedFiles(commit), "\x00") }
	for _, commit := range r.old.Commits {
		if shape(commit) != "" && !commit.IsMerge() {
			shapes[shape(commit)], compared = true, append(compared, commit.ID)
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(r.fresh.Commits), func(c *git.Commit) bool { return c.IsMerge() || !shapes[shape(c)] })
	for _, commit := range candidates {
		compared = append(compared, commit.ID)
	}
	r.patches, err = h.patchIDs(repo, compared)
	for _, commit := range slices.Backward(candidates) {
		r.byPatch[r.patches[commit.ID]] = append(r.byPatch[r.patches[commit.ID]], commit)
	}
	return err
}
