package history

// After a rebase or an amend, the log names commits that HEAD no longer reaches.
// We line up the old side of history against the fresh side that replaced it. An
// old commit's twin is the fresh one with the same patch. A record is matched
// only if every one of its commits has a twin, and no other code has slipped in
// among them: then its audit has seen all that is there. Anything less is only a
// guess (rewritten_guess.go), which the user must confirm.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pocketto/core/base/git"
)

// Successor is what became of a recorded commit that HEAD's history has lost.
type Successor struct {
	Record
	Commit string   // the commit that makes the same changes; empty when there is none
	Likely string   // otherwise, the one that looks most like it
	Files  []string // and what it changed, as far as is known

	// Parts is the earlier commits of a correction that was a merge, and is now flat.
	Parts []string

	// The commits after ForkedAt, up to Onto, are new beneath the plan's. ForkedAt
	// is empty when the old commits are gone, and Onto but for the first twin.
	ForkedAt, Onto string
}

// rewrite compares the lost side of history with the side that replaced it.
type rewrite struct {
	h          *History
	old, fresh *git.Graph
	byPatch    map[string][]*git.Commit // fresh commits that are no twin yet, oldest first
	patches    map[string]string
	files      map[string][]string // of the fresh commits
	taken      map[string]bool     // old commits that belong to a record
	became     map[string]string   // those that were judged; empty where unmatched
	isTwin     map[string]bool
	aboveTwin  map[string]bool // fresh commits that descend from a twin
	judged     map[string]bool // fresh commits under a successor
}

// Successors matches each lost commit with its rewritten self, in a fixed number of git processes.
func (h *History) Successors(repo Repository, declared Declarations) ([]Successor, error) {
	lost := h.Lost(Records(h.log))
	if len(lost) == 0 || h.Head == "" {
		return nil, nil
	}
	r := &rewrite{
		h: h, byPatch: map[string][]*git.Commit{}, files: map[string][]string{}, taken: map[string]bool{},
		became: map[string]string{}, isTwin: map[string]bool{}, aboveTwin: map[string]bool{}, judged: map[string]bool{},
	}
	if err := r.loadSides(repo, lost); err != nil {
		return nil, err
	}
	if err := r.loadPatches(repo); err != nil {
		return nil, err
	}
	var successors []Successor
	afterChange := false
	for _, p := range r.pairAll() {
		matched := r.match(p, afterChange)
		afterChange = matched == "" || afterChange && p.twins == nil
		current := h.Current(p.Stored)
		for _, commit := range p.own {
			r.became[commit.ID] = cmp.Or(current, matched)
		}
		if current == "" {
			successors = append(successors, r.successor(p, matched, declared))
		}
	}
	return successors, nil
}

// successor describes a lost record, whose match may be empty.
func (r *rewrite) successor(p *pairing, matched string, declared Declarations) Successor {
	successor := Successor{Record: p.Record, Commit: matched}
	if len(p.own) > 0 {
		successor.ForkedAt = r.forkOf(p.tip)
	}
	switch {
	case matched == "":
		successor.Files = r.h.Files(p.own...)
		if p.tip == "" {
			successor.Files = filesOf(p.Record, declared)
		}
		successor.Likely = r.likeliest(p, successor.Files)
	case len(p.twins) > 0:
		oldest := p.twins[len(p.twins)-1]
		if !r.aboveTwin[oldest.ID] && r.fresh.Get(oldest.FirstParent()) != nil {
			successor.Onto = oldest.FirstParent()
		}
		successor.Parts = r.parts(p)
	}
	return successor
}

// loadSides reads the commits that only the lost records reach, and those that only HEAD does.
func (r *rewrite) loadSides(repo Repository, lost []Record) (err error) {
	h := r.h
	var tips []string
	for _, record := range lost {
		if tip := h.Latest(record.Stored); tip != "" {
			tips = append(tips, tip)
		}
	}
	floors := slices.Clone(tips)
	if h.Live(h.floor) {
		floors = append(floors, h.floor)
	}
	if r.old, err = repo.Graph(tips, []string{h.Head}); err != nil {
		return err
	}
	if r.fresh, err = repo.Graph([]string{h.Head}, floors); err != nil {
		return err
	}
	isRead := func(commit *git.Commit) bool { return h.diffs[commit.ID] != nil }
	diffs, err := repo.Diffs(slices.DeleteFunc(slices.Concat(r.old.Commits, r.fresh.Commits), isRead))
	if err != nil {
		return err
	}
	maps.Copy(h.diffs, diffs)
	for _, commit := range r.fresh.Commits {
		r.files[commit.ID] = h.SharedFiles(commit)
	}
	return nil
}

// loadPatches reads few: only a commit that changes the same files as an old one can be the same patch.
func (r *rewrite) loadPatches(repo Repository) (err error) {
	var compared []string
	oldShapes := map[string]bool{}
	shape := func(commit *git.Commit) string { return strings.Join(r.h.SharedFiles(commit), "\x00") }
	for _, commit := range r.old.Commits {
		if shape(commit) != "" && !commit.IsMerge() {
			oldShapes[shape(commit)] = true
			compared = append(compared, commit.ID)
		}
	}
	var candidates []*git.Commit
	for _, commit := range r.fresh.Commits {
		if !commit.IsMerge() && oldShapes[shape(commit)] {
			candidates = append(candidates, commit)
			compared = append(compared, commit.ID)
		}
	}
	r.patches, err = r.h.patchIDs(repo, compared)
	for _, commit := range slices.Backward(candidates) {
		patch := r.patches[commit.ID]
		r.byPatch[patch] = append(r.byPatch[patch], commit)
	}
	return err
}

// maxPatchFiles bounds a commit whose patch is read, which for a moved folder holds every line of it twice.
const maxPatchFiles = 1000

// patchIDs identifies commits by their changes to the code: by the lines or, for a huge one, by the blobs.
func (h *History) patchIDs(repo Repository, commits []string) (map[string]string, error) {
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

// Labels names the successors' records.
func Labels(successors []Successor) []string {
	var labels []string
	for _, successor := range successors {
		labels = append(labels, successor.Label())
	}
	return labels
}
