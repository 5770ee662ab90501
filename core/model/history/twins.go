package history

import (
	"slices"
	"sort"

	"pocketto/core/base/git"
)

// pairing is a record's old commits and their twins, both newest first.
type pairing struct {
	Record
	tip        string
	own, twins []*git.Commit
	changed    bool // one of them has no twin
}

// pairAll pairs the records oldest first. Those that an earlier relink dealt
// with take part too, or their old commits would pass for a later record's.
func (r *rewrite) pairAll() []*pairing {
	var pairings []*pairing
	for _, record := range Records(r.h.log) {
		if r.h.isLost(record) {
			pairings = append(pairings, &pairing{Record: record, tip: r.h.Latest(record.Stored)})
			continue
		}
		for _, alias := range r.h.aliases(record.Stored) {
			if id := r.h.Stored(alias); r.old.Get(id) != nil {
				pairings = append(pairings, &pairing{Record: record, tip: id})
			}
		}
	}
	age := func(i int) int {
		if commit := r.old.Get(pairings[i].tip); commit != nil {
			return commit.Age
		}
		return -1
	}
	sort.SliceStable(pairings, func(a, b int) bool { return age(a) > age(b) })
	for _, p := range pairings {
		r.pair(p)
	}
	reachesTwin := func(id string) bool { return r.isTwin[id] || r.aboveTwin[id] }
	for _, commit := range slices.Backward(r.fresh.Commits) {
		r.aboveTwin[commit.ID] = slices.ContainsFunc(commit.Parents, reachesTwin)
	}
	return pairings
}

// pair takes the old commits up to a tip that no earlier record took, and finds their twins.
func (r *rewrite) pair(p *pairing) {
	r.old.Walk(p.tip, func(commit *git.Commit) bool {
		if r.taken[commit.ID] {
			return false
		}
		r.taken[commit.ID] = true
		p.own = append(p.own, commit)
		return true
	})
	for _, commit := range slices.Backward(git.NewestFirst(p.own)) {
		if !r.h.HasFiles(commit) {
			continue
		}
		patch := r.patches[commit.ID]
		candidates := r.byPatch[patch]
		if commit.IsMerge() || len(candidates) == 0 || r.diverge(commit, candidates[0]) {
			p.changed = true
			continue
		}
		twin := candidates[0]
		r.byPatch[patch] = candidates[1:]
		r.isTwin[twin.ID] = true
		p.twins = append(p.twins, twin)
	}
	git.NewestFirst(p.twins)
}

// diverge reports two commits that make different files of the same one. Equal patches can, where lines repeat.
func (r *rewrite) diverge(a, b *git.Commit) bool {
	results := map[[2]string]string{}
	for _, change := range r.h.diffs[a.ID].Own {
		results[[2]string{change.Path, change.Before}] = change.After
	}
	return slices.ContainsFunc(r.h.diffs[b.ID].Own, func(change git.Change) bool {
		after, sameStart := results[[2]string{change.Path, change.Before}]
		return sameStart && after != change.After && r.h.isCode(change.Path)
	})
}

// match needs every one of a record's commits to have a twin, and no code slipped
// in among or before them. After a record that changed, what lies before is that record's.
func (r *rewrite) match(p *pairing, afterChange bool) string {
	switch {
	case p.changed:
		return ""
	case p.twins == nil:
		return r.predecessor(p.tip)
	}
	successor, oldest := p.twins[0].ID, p.twins[len(p.twins)-1]
	r.fresh.Walk(p.twins[0].ID, func(commit *git.Commit) bool {
		if r.judged[commit.ID] || r.h.trunk[commit.ID] && !r.h.onTrunk {
			return false
		}
		r.judged[commit.ID] = true
		slippedIn := r.aboveTwin[commit.ID] && r.isNewCode(commit)
		if slippedIn && (!afterChange || r.fresh.Contains(commit.ID, oldest.ID)) {
			successor = ""
		}
		return true
	})
	return successor
}

// isNewCode reports a fresh commit that changes code, and is no old one's twin.
func (r *rewrite) isNewCode(commit *git.Commit) bool {
	return !r.isTwin[commit.ID] && len(r.files[commit.ID]) > 0
}

// forkOf is the commit at which an old commit's line leaves HEAD's history.
func (r *rewrite) forkOf(id string) string {
	for r.old.Get(id) != nil {
		id = r.old.Get(id).FirstParent()
	}
	return id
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

func (r *rewrite) parts(p *pairing) (ids []string) {
	if p.Correction == nil {
		return nil
	}
	corrected := map[string]bool{}
	for _, file := range p.Correction.Texts("files") {
		corrected[file] = true
	}
	for _, twin := range p.twins[1:] {
		if !slices.ContainsFunc(r.files[twin.ID], func(file string) bool { return !corrected[file] }) {
			ids = append(ids, twin.ID)
		}
	}
	return ids
}
