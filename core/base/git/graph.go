package git

import (
	"sort"
	"strconv"
	"strings"
)

// unboundedCommits caps a graph that has no known commit to stop at.
const unboundedCommits = 5000

// Commit is a node of a Graph.
type Commit struct {
	ID      string
	Parents []string
	Subject string
	Age     int // position in the graph; a parent's is always higher
}

// Graph is a slice of history, so that ancestry costs no further process.
type Graph struct {
	Commits []*Commit // children before parents
	byID    map[string]*Commit
}

// NewGraph is the graph of some commits, children before parents. It sets their ages.
func NewGraph(commits []*Commit) *Graph {
	g := &Graph{Commits: commits, byID: make(map[string]*Commit, len(commits))}
	for age, commit := range commits {
		commit.Age = age
		g.byID[commit.ID] = commit
	}
	return g
}

// Graph lists what the tips reach and the floors do not.
func (r *Repo) Graph(tips, floors []string) (*Graph, error) {
	if len(tips) == 0 {
		return NewGraph(nil), nil
	}
	input := strings.Join(tips, "\n") + "\n"
	for _, floor := range floors {
		input += "^" + floor + "\n"
	}
	args := []string{"rev-list", "--parents", "--topo-order", "--format=>%s", "--encoding=UTF-8", "--stdin"}
	if len(floors) == 0 {
		args = append(args, "--max-count="+strconv.Itoa(unboundedCommits))
	}
	output, err := r.query(input, args...)
	var commits []*Commit
	for line := range strings.Lines(output) {
		line = strings.TrimSuffix(line, "\n")
		if header, found := strings.CutPrefix(line, "commit "); found {
			ids := strings.Fields(header)
			commits = append(commits, &Commit{ID: ids[0], Parents: ids[1:]})
		} else if subject, found := strings.CutPrefix(line, ">"); found {
			commits[len(commits)-1].Subject = subject
		}
	}
	return NewGraph(commits), err
}

// Get is the commit, or nil when it lies outside the graph.
func (g *Graph) Get(id string) *Commit {
	if g == nil {
		return nil
	}
	return g.byID[id]
}

// FirstParent is the commit's first parent, or empty.
func (c *Commit) FirstParent() string {
	if c == nil || len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// IsMerge reports whether the commit has several parents.
func (c *Commit) IsMerge() bool { return c != nil && len(c.Parents) > 1 }

// MergedBranch is the branch that git's own message says a merge took in, without its remote; or empty.
func (c *Commit) MergedBranch() string {
	kind, rest, _ := strings.Cut(c.Subject, " '")
	name, _, _ := strings.Cut(rest, "'")
	switch {
	case len(c.Parents) != 2:
	case kind == "Merge branch":
		return name
	case kind == "Merge remote-tracking branch":
		_, name, _ = strings.Cut(strings.TrimPrefix(name, "refs/remotes/"), "/")
		return name
	}
	return ""
}

// Walk visits each commit that tip reaches once, going no further where visit says no.
func (g *Graph) Walk(tip string, visit func(*Commit) bool) {
	seen := map[string]bool{tip: true}
	for stack := []string{tip}; len(stack) > 0; {
		commit := g.Get(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		if commit == nil || !visit(commit) {
			continue
		}
		for _, parent := range commit.Parents {
			if !seen[parent] {
				seen[parent], stack = true, append(stack, parent)
			}
		}
	}
}

// Reach is the set of commits that tip reaches, with the parents just outside the graph.
func (g *Graph) Reach(tip string) map[string]bool {
	reached := map[string]bool{tip: true}
	g.Walk(tip, func(commit *Commit) bool {
		for _, parent := range commit.Parents {
			reached[parent] = true
		}
		return true
	})
	return reached
}

// Contains reports whether ancestor is tip or comes before it. A commit
// outside the graph is older than all inside.
func (g *Graph) Contains(tip, ancestor string) bool {
	target := g.Get(ancestor)
	if tip == ancestor || target == nil {
		return tip == ancestor || g.Get(tip) != nil
	}
	found := false
	g.Walk(tip, func(commit *Commit) bool {
		found = found || commit == target
		return !found && commit.Age < target.Age
	})
	return found
}

// NewestFirst sorts commits of one graph, children before parents.
func NewestFirst(commits []*Commit) []*Commit {
	sort.Slice(commits, func(a, b int) bool { return commits[a].Age < commits[b].Age })
	return commits
}
