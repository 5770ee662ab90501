package history

// A squash, or a rebase that resolved a conflict, leaves no twin. All that we can
// then do is propose the fresh commit that most resembles the lost work, and let
// the user say whether it is.

import (
	"slices"

	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

// resemblance is how much a fresh commit looks like a record's work. Each field settles a tie in those before it.
type resemblance struct {
	sharedFiles int
	carriesLog  bool // as a squash does
	sameSubject bool // as a rebase keeps it
	offTrunk    bool // a trunk's commits are other people's
}

func (a resemblance) any() bool { return a.sharedFiles > 0 || a.carriesLog || a.sameSubject }

func (a resemblance) beats(b resemblance) bool {
	switch {
	case a.sharedFiles != b.sharedFiles:
		return a.sharedFiles > b.sharedFiles
	case a.carriesLog != b.carriesLog:
		return a.carriesLog
	case a.sameSubject != b.sameSubject:
		return a.sameSubject
	}
	return a.offTrunk && !b.offTrunk
}

// likeliest is the commit that most resembles a record's work, or a later twin of it. It is empty for dropped work.
func (r *rewrite) likeliest(p *pairing, files []string) string {
	best := r.mostAlike(p, files)
	if len(p.twins) > 0 && (best == nil || !p.changed || p.twins[0].Age < best.Age) {
		best = p.twins[0]
	}
	if best != nil {
		return best.ID
	}
	if p.IsBaseline() {
		// A baseline that is too late would keep work out of its audit.
		onTrunk := func(commit *git.Commit) bool { return r.h.trunk[commit.ID] }
		if at := slices.IndexFunc(r.fresh.Commits, onTrunk); at >= 0 {
			return r.fresh.Commits[at].ID
		}
		return r.h.Head
	}
	// Nothing new touches its files, so the work was dropped. Declared files may be wrong, and say less.
	filesAreCertain := p.tip != ""
	if len(files) > 0 && (filesAreCertain || !slices.ContainsFunc(r.fresh.Commits, r.isNewCode)) {
		return ""
	}
	return r.h.Head
}

// mostAlike takes the oldest of equals, and is nil when nothing resembles the work.
func (r *rewrite) mostAlike(p *pairing, files []string) (best *git.Commit) {
	subjects := map[string]bool{}
	for _, commit := range p.own {
		subjects[commit.Subject] = true
	}
	files = slices.Sorted(slices.Values(files))
	exact := p.tip != "" || p.Task == nil
	var most resemblance
	for _, commit := range slices.Backward(r.fresh.Commits) {
		if r.isTwin[commit.ID] {
			continue
		}
		hasCode := len(r.files[commit.ID]) > 0
		alike := resemblance{
			sharedFiles: r.sharedWith(commit, files, exact),
			carriesLog:  !p.IsBaseline() && hasCode && slices.Contains(r.h.Changed(commit.ID), r.h.logFile),
			sameSubject: subjects[commit.Subject],
			offTrunk:    !r.h.trunk[commit.ID],
		}
		if alike.any() && alike.beats(most) {
			best, most = commit, alike
		}
	}
	return best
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
		links := h.links(record.Stored)
		if len(links) == 0 || record.IsBaseline() {
			continue
		}
		if last := links[len(links)-1]; last.Text("by") == "user" {
			chosen = append(chosen, Successor{Record: record, Files: last.Texts("files"), ForkedAt: last.Text("forked_at")})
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
