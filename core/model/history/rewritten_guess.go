package history

import (
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

// likeliest is the commit that changes most of the same files, or a later twin of the record's. It may be empty.
func (r *rewrite) likeliest(p *pairing, files []string) string {
	var best *git.Commit
	isBaseline := p.Task == nil && p.Correction == nil
	most, subjects := 0, map[string]bool{}
	for _, commit := range p.own {
		subjects[commit.Subject] = true
	}
	files = slices.Sorted(slices.Values(files))
	exact := p.tip != "" || p.Task == nil
	for _, commit := range slices.Backward(r.fresh.Commits) {
		shared := r.sharedWith(commit, files, exact)
		carriesLog := !isBaseline && len(r.files[commit.ID]) > 0 && slices.Contains(r.h.Changed(commit.ID), r.h.logFile)
		if r.isTwin[commit.ID] || shared == 0 && !carriesLog && !subjects[commit.Subject] {
			continue
		}
		// Of equals: a squash carries the log, a rebase keeps the subject, and a trunk's commits are others'.
		score := shared
		for _, sign := range []bool{carriesLog, subjects[commit.Subject], !r.h.trunk[commit.ID]} {
			if score *= 2; sign {
				score++
			}
		}
		if score > most {
			best, most = commit, score
		}
	}
	if len(p.twins) > 0 && (best == nil || !p.changed || p.twins[0].Age < best.Age) {
		best = p.twins[0]
	}
	if best != nil {
		return best.ID
	}
	// A baseline that is too late would keep work out of its audit.
	if at := slices.IndexFunc(r.fresh.Commits, func(c *git.Commit) bool { return r.h.trunk[c.ID] }); isBaseline && at >= 0 {
		return r.fresh.Commits[at].ID
	}
	// Nothing new touches its files, so the work was dropped. Declared files may be wrong, and say less.
	if !isBaseline && len(files) > 0 && (p.tip != "" || !slices.ContainsFunc(r.fresh.Commits, func(c *git.Commit) bool { return !r.isTwin[c.ID] && len(r.files[c.ID]) > 0 })) {
		return ""
	}
	return r.h.Head
}

// sharedWith counts the files that a fresh commit has in common with a record. Exact ones
// come from git, sorted, and may be very many; the others are a task's declared paths.
func (r *rewrite) sharedWith(commit *git.Commit, files []string, exact bool) (count int) {
	if !exact {
		return CountCovered(files, r.files[commit.ID])
	}
	for _, file := range r.files[commit.ID] {
		if _, found := slices.BinarySearch(files, file); found {
			count++
		}
	}
	return count
}

// Chosen lists the records that stand where the user put them, who may have been mistaken.
func (h *History) Chosen() []Successor {
	var chosen []Successor
	for _, record := range Records(h.log) {
		if links := h.links(record.Stored); len(links) > 0 && links[len(links)-1].Text("by") == "user" && (record.Task != nil || record.Correction != nil) {
			chosen = append(chosen, Successor{Record: record, Files: links[len(links)-1].Texts("files"), ForkedAt: links[len(links)-1].Text("forked_at")})
		}
	}
	return chosen
}

// Choose makes a commit the successor, on the user's word.
func (h *History) Choose(successor *Successor, id string) {
	successor.Commit = id
	// What a trunk holds before a squash is other people's.
	if parent := h.Get(id).FirstParent(); h.trunk[parent] && parent != successor.ForkedAt {
		successor.Onto = parent
	}
}

// Declarations gives the paths that a task says it will write.
type Declarations func(*execlog.Task) []string

// filesOf is all that is known of a record whose commits are gone.
func filesOf(record Record, declared Declarations) []string {
	switch {
	case record.Task != nil:
		return declared(record.Task)
	case record.Correction != nil:
		return record.Correction.Texts("files")
	}
	return nil
}
