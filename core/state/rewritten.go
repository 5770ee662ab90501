package state

import (
	"slices"
	"sort"
	"strings"

	"pocketto/core/git"
)

// Successor is what became of a recorded commit that HEAD's history has lost.
type Successor struct {
	Record
	Commit string // the commit that makes the same changes; empty when there is none
	Likely string // otherwise, the one that changes the most of the same files
}

// rewrite compares the lost side of history with the side that replaced it.
type rewrite struct {
	h          *History
	old, fresh *git.Graph
	byPatch    map[string][]*git.Commit // fresh commits, oldest first
	patches    map[string]string
	became     map[string]string // old commits that were dealt with; empty where unmatched
	used       map[string]bool
}

// Successors matches each lost commit with its rewritten self, in a fixed number of git processes.
func (s *Snapshot) Successors() ([]Successor, error) {
	h := s.History
	lost := h.Lost(Records(s.Log))
	if len(lost) == 0 || h.Head == "" {
		return nil, nil
	}
	r := &rewrite{h: h, byPatch: map[string][]*git.Commit{}, became: map[string]string{}, used: map[string]bool{}}
	if err := r.load(s.Git, lost); err != nil {
		return nil, err
	}
	age := func(i int) int {
		if commit := r.old.Get(h.Latest(lost[i].Stored)); commit != nil {
			return commit.Age
		}
		return -1
	}
	sort.SliceStable(lost, func(a, b int) bool { return age(a) > age(b) })
	successors := make([]Successor, len(lost))
	for i, record := range lost {
		tip := h.Latest(record.Stored)
		own := r.own(tip)
		successors[i].Record = record
		if successors[i].Commit = r.match(tip, own); successors[i].Commit == "" {
			files := h.Files(own...)
			if tip == "" {
				files = s.filesOf(record)
			}
			successors[i].Likely = r.likeliest(files)
		}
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
	diffs, err := repo.Diffs(slices.Concat(r.old.Commits, r.fresh.Commits))
	for id, diff := range diffs {
		h.diffs[id] = diff
	}
	if err != nil {
		return err
	}
	// Only a commit that changes the same files can be the same patch.
	var compared []string
	shapes := map[string]bool{"": false}
	shape := func(commit *git.Commit) string { return strings.Join(h.Files(commit), "\x00") }
	for _, commit := range r.old.Commits {
		if shape(commit) != "" && !commit.IsMerge() {
			shapes[shape(commit)], compared = true, append(compared, commit.ID)
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(r.fresh.Commits), func(c *git.Commit) bool { return c.IsMerge() || !shapes[shape(c)] })
	for _, commit := range candidates {
		compared = append(compared, commit.ID)
	}
	r.patches, err = repo.PatchIDs(compared, h.isCode)
	for _, commit := range slices.Backward(candidates) {
		r.byPatch[r.patches[commit.ID]] = append(r.byPatch[r.patches[commit.ID]], commit)
	}
	return err
}

// own lists, newest first, the lost commits up to tip that no earlier record took.
func (r *rewrite) own(tip string) []*git.Commit {
	var commits []*git.Commit
	r.old.Walk(tip, func(commit *git.Commit) bool {
		_, taken := r.became[commit.ID]
		if !taken {
			commits = append(commits, commit)
		}
		return !taken
	})
	return git.NewestFirst(commits)
}

// match needs every one of a record's commits to have a twin, and nothing new among the twins.
func (r *rewrite) match(tip string, own []*git.Commit) (successor string) {
	defer func() {
		for _, commit := range own {
			r.became[commit.ID] = successor
		}
	}()
	var twins []*git.Commit
	for _, commit := range slices.Backward(own) {
		if len(r.h.Files(commit)) == 0 {
			continue
		}
		candidates := r.byPatch[r.patches[commit.ID]]
		at := slices.IndexFunc(candidates, func(c *git.Commit) bool { return !r.used[c.ID] })
		if at < 0 || commit.IsMerge() {
			return ""
		}
		r.used[candidates[at].ID], twins = true, append(twins, candidates[at])
	}
	if twins == nil {
		return r.predecessor(tip)
	}
	git.NewestFirst(twins)
	newest, oldest := twins[0], twins[len(twins)-1]
	for _, between := range r.fresh.Commits[newest.Age:oldest.Age] {
		if !r.used[between.ID] && len(r.h.Files(between)) > 0 && r.fresh.Contains(newest.ID, between.ID) && r.fresh.Contains(between.ID, oldest.ID) {
			return ""
		}
	}
	return newest.ID
}

// predecessor stands for a commit that changed no code: whatever came before it.
func (r *rewrite) predecessor(tip string) string {
	for id := tip; tip != ""; id = r.old.Get(id).FirstParent() {
		if successor, known := r.became[id]; known {
			return successor
		}
		if id == "" && len(r.fresh.Commits) > 0 {
			return r.fresh.Commits[len(r.fresh.Commits)-1].ID
		}
		if r.old.Get(id) == nil {
			return id
		}
	}
	return ""
}

func (r *rewrite) likeliest(files []string) string {
	best, most := r.h.Head, 0
	for _, commit := range slices.Backward(r.fresh.Commits) {
		changed := r.h.Files(commit)
		score := 2 * len(slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return !Declares(files, file) }))
		// Of equals, one that also carries the log is the squash; otherwise the oldest is.
		if len(changed) > 0 && slices.Contains(r.h.Changed(commit.ID), r.h.logFile) {
			score++
		}
		if score > most && !r.used[commit.ID] {
			best, most = commit.ID, score
		}
	}
	return best
}

// filesOf is all that is known of a record whose commits are gone.
func (s *Snapshot) filesOf(record Record) []string {
	switch {
	case record.Task != nil:
		return s.Declared(record.Task)
	case record.Correction != nil:
		return record.Correction.Texts("files")
	}
	return nil
}
