package crashes

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/host"
)

// deadPID is above any system's highest process id.
const deadPID = "1073741824"

// trial is one scenario. Its runs take turns in one folder, since git's worktrees hold absolute paths.
type trial struct {
	*testing.T
	scenario
	p        *native.Project
	base     string // holds the project, HOME and TMPDIR
	current  story.Tree
	old, new story.Tree
	twice    story.Tree // after a second undisturbed run, where that may differ
	status   string
	calls    int
	writes   []write
	stops    []stop
	versions map[string]bool // each name and content that an undisturbed run shows
	repeated []story.Tree
}

// stop is what a killed run leaves.
type stop struct {
	when string
	left story.Tree
}

// begin makes the undisturbed run. The disk as it is between two calls is what
// a kill there would leave, because the locks name a process that is dead.
func begin(t *testing.T, s scenario) *trial {
	r := &trial{T: t, scenario: s, p: s.stage.Open(t), versions: map[string]bool{}}
	if r.base = filepath.Dir(r.p.Dir); s.prepare != nil {
		s.prepare(t, r.p)
	}
	r.old = r.look()
	r.stops = []stop{{"the start", r.old}}
	result := r.run(deadPID, func(real world.Host, call []string) []string {
		before := r.current
		reply := real(call...)
		r.calls++
		if !mayWrite(call) {
			return reply
		}
		r.writes = append(r.writes, write{slices.Clone(call), slices.Clone(reply), before, r.look()})
		if !maps.Equal(before, r.current) {
			if call[0] == "replace" || call[0] == "claim" {
				r.stops = append(r.stops, stop{"inside " + r.describe(call), r.with(before, call[2], call[3][:len(call[3])/2])})
			}
			if call[0] == "claim" {
				r.stops = append(r.stops, stop{"at the link of " + r.describe(call), r.with(r.current, call[2], call[3])})
			}
			r.stops = append(r.stops, stop{"after " + r.describe(call), r.current})
		}
		return reply
	})
	if r.new = r.look(); result.Data == nil || r.state(r.new).Differences(r.state(r.old)) == "" {
		t.Fatalf("the undisturbed run changed nothing: %s", result.Stdout)
	}
	if r.status, r.twice = r.gitStatus(), r.new; s.runsAnew() {
		r.run("", nil)
		r.twice = r.look()
	}
	for _, stop := range r.stops {
		for name, file := range r.state(stop.left) {
			r.versions[name+"\x00"+file.Content] = true
		}
	}
	return r
}

func (r *trial) look() story.Tree {
	r.current = story.ReadTree(r.T, r.base)
	return r.current
}

func (r *trial) restore(tree story.Tree) {
	tree.Restore(r.T, r.base, r.current)
	r.current = tree
}

func (r *trial) with(tree story.Tree, file, content string) story.Tree {
	tree = maps.Clone(tree)
	tree[file[len(r.base)+1:]] = story.File{Mode: 0o600, Content: content}
	return tree
}

func (r *trial) gitStatus() string {
	return r.p.Git("--no-optional-locks", "status", "--porcelain", "--untracked-files=all")
}

func (r *trial) describe(call []string) string {
	words := call[:min(len(call), 2)]
	if call[0] == "run" {
		settings, _ := strconv.Atoi(call[6])
		words = call[7+settings:]
	}
	return strings.ReplaceAll(strings.Join(words, " "), r.base, "")
}

// run puts serve between the core and the host. The clock moves only by sleeping.
func (r *trial) run(pid string, serve func(real world.Host, call []string) []string) native.Result {
	return r.p.Call(host.Request{Args: append(r.args(), "--json")}, func(real world.Host, request []string) world.Host {
		if pid != "" {
			request[slices.Index(request, "pid")+1] = pid
		}
		now := 1772442000000
		steady := func(call ...string) []string {
			switch call[0] {
			case "now":
				return []string{"", strconv.Itoa(now), "0"}
			case "sleep":
				now += 5000
				return []string{""}
			}
			return real(call...)
		}
		return func(call ...string) []string {
			// These two touch no device, and so cannot meet an I/O error.
			if serve == nil || call[0] == "env" || call[0] == "finish" {
				return steady(call...)
			}
			return serve(steady, call)
		}
	})
}

var (
	gitState   = regexp.MustCompile(`^work/\.git/(HEAD|MERGE_HEAD|config|info/exclude|refs/.*|pocketto/.*|worktrees/[^/]*/HEAD)$`)
	attempts   = regexp.MustCompile(`"attempts": \d+`)
	deliveries = regexp.MustCompile(`(?s)"delivery": \{.*?\n      \}`)
)

// state is a tree less folders, scratch files and git's caches and logs.
func (r *trial) state(tree story.Tree) story.Tree {
	state := story.Tree{}
	for name, file := range tree {
		ours := strings.HasPrefix(name, "home/") || strings.HasPrefix(name, "work/") && !strings.HasPrefix(name, "work/.git/") || gitState.MatchString(name)
		// A spare copy that is missed fails no command, and the next write replaces it.
		spare := strings.HasPrefix(name, "work/.git/pocketto/kept/")
		noteOfFailure := strings.HasPrefix(name, "work/.git/pocketto/uncommitted/")
		if ours && !spare && !noteOfFailure && !file.Mode.IsDir() && !store.IsScratch(path.Base(name)) {
			if r.drains() {
				// An interrupted attempt counts.
				file.Content = attempts.ReplaceAllString(file.Content, "")
			}
			state[name] = file
		}
	}
	return state
}

func (r *trial) drains() bool { return strings.HasPrefix(r.command, "lifecycle drain") }

func (r *trial) stopDead() int64 {
	for _, stop := range r.stops {
		r.restore(stop.left)
		r.repeat("a dead stop " + stop.when)
	}
	return int64(len(r.stops))
}

func (r *trial) failEachCall() int64 {
	for point := range r.calls {
		r.restore(r.old)
		calls, when := 0, ""
		replay := &replay{r, r.writes}
		result := r.run("", func(real world.Host, call []string) []string {
			calls++
			if calls-1 != point {
				return replay.serve(real, call)
			}
			when = fmt.Sprintf("an I/O error at call %d, %s", point, r.describe(call))
			return replay.fail(call)
		})
		left := r.state(r.look())
		switch {
		case when == "":
			r.Fatalf("call %d was never made", point)
		case result.Code == "INTERNAL_ERROR" || result.Data == nil && result.Code == "":
			r.Errorf("%s is not explained: %s", when, result.Stdout)
		case result.Status == 0 && !r.drains() && left.Differences(r.state(r.new)) != "":
			r.Errorf("%s was reported as success, but these are wrong: %s", when, left.Differences(r.state(r.new)))
		}
		r.requireWhole(when, left)
		if !slices.ContainsFunc(r.repeated, func(seen story.Tree) bool { return maps.Equal(seen, left) }) || r.scratch() != nil {
			r.repeated = append(r.repeated, left)
			r.repeat(when)
		}
	}
	return int64(r.calls)
}

func (r *trial) requireWhole(when string, left story.Tree) {
	old, final := r.state(r.old), r.state(r.new)
	for name := range old {
		if _, stays := final[name]; stays && left[name] == (story.File{}) {
			r.Errorf("after %s, %s is lost", when, name)
		}
	}
	for name, file := range left {
		// A drain may record that its adapter could not start.
		if r.drains() && deliveries.ReplaceAllString(file.Content, "") == deliveries.ReplaceAllString(old[name].Content, "") {
			continue
		}
		if !r.versions[name+"\x00"+file.Content] {
			r.Errorf("after %s, %s is neither old nor new:\n%s", when, name, file.Content)
		}
	}
}

func (r *trial) scratch() (names []string) {
	for name := range r.current {
		if strings.HasPrefix(name, "work/") && !strings.HasPrefix(name, "work/.git/") && store.IsScratch(path.Base(name)) {
			names = append(names, name)
		}
	}
	return names
}

func (r *trial) repeat(when string) {
	if r.drains() {
		// By then a lease or a back-off is over.
		story.SetClock(r.p, "2026-03-02T09:05:00.000Z")
		defer story.SetClock(r.p, "2026-03-02T09:00:00.000Z")
	}
	result := r.run("", nil)
	wrong := r.state(r.look()).Differences(r.state(r.new))
	switch {
	case result.Status != 0:
		r.Errorf("after %s, the repeat fails: %s", when, result.Stdout)
	case wrong != "" && r.state(r.current).Differences(r.state(r.twice)) != "":
		first, _, _ := strings.Cut(wrong, ", ")
		changes := diff.Diff("undisturbed", []byte(r.new[first].Content), "repeated", []byte(r.current[first].Content))
		r.Errorf("after %s, the repeat leaves these wrong: %s\n%s", when, wrong, changes)
	case r.scratch() != nil:
		r.Errorf("after %s, the repeat leaves %s", when, r.scratch())
	case r.gitStatus() != r.status:
		r.Errorf("after %s, the repeat leaves another index:\n%s", when, r.gitStatus())
	}
}
