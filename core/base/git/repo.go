// Package git asks the git program about a repository, in batches, and never
// takes a failure for an empty answer.
package git

import (
	"slices"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

const outputLimit = 64 << 20

// Repo is one work tree.
type Repo struct {
	W   *world.World
	Top string

	index string // in place of the tree's own; see Selection
}

// Unbound unsets the variables that a hook inherits, which would point git at another tree or index.
var Unbound = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

var environment = append([]string{
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=0",
}, Unbound...)

func (r *Repo) run(timeout time.Duration, input string, args []string) (world.Outcome, error) {
	program := world.Program{
		Argv: append([]string{"git"}, args...), Dir: r.Top, Input: input, Env: environment,
		Timeout: timeout, Limit: outputLimit,
	}
	if r.index != "" {
		program.Env = slices.Concat(environment, []string{"GIT_INDEX_FILE=" + r.index})
	}
	// Only a change has a time limit. Its hooks and its signing may have to ask the user something.
	program.Attended = timeout > 0 && r.W.Attended && !r.W.Agent
	if program.Attended && timeout == HookTimeout {
		program.Timeout = 0 // whoever is asked may take their time, and has Ctrl-C
	}
	outcome, err := r.W.Run(program)
	switch {
	case world.Is(err, world.NotFound):
		return outcome, diag.Fail("GIT_NOT_FOUND", "the git program was not found").Remedy("install git, or add it to PATH")
	case err != nil:
		return outcome, diag.Fail("GIT_ERROR", "cannot start git: %v", err).Because(err).Remedy("check that `git status` works here")
	}
	return outcome, nil
}

// query runs a command that only reads.
func (r *Repo) query(input string, args ...string) (string, error) {
	outcome, err := r.run(0, input, args)
	if err == nil && !outcome.Succeeded() {
		err = r.Failure("GIT_ERROR", args[0], outcome)
	}
	return outcome.Stdout, err
}

// ask runs a query that may answer nothing, with exit status 1.
func (r *Repo) ask(input string, args ...string) (string, error) {
	outcome, err := r.run(0, input, args)
	if err == nil && (outcome.Ending != world.Exited || outcome.Status > 1) {
		err = r.Failure("GIT_ERROR", args[0], outcome)
	}
	return strings.TrimSuffix(outcome.Stdout, "\n"), err
}

// Failure reports a git command that did not succeed, with what it said.
func (r *Repo) Failure(code, command string, outcome world.Outcome) *diag.Finding {
	if outcome.Status == badUsage {
		if refusal := r.Outdated(); refusal != nil {
			return refusal
		}
	}
	said := strings.TrimSpace(outcome.Stderr)
	if code != "GIT_ERROR" {
		said = strings.TrimSpace(outcome.Stdout + "\n" + said)
	}
	if said != "" {
		said = ": " + diag.Shorten(said, 2000)
	}
	return diag.Fail(code, "`git %s` %s%s", command, outcome.Describe(), said).In(r.Top).
		Remedy("remove the cause and repeat the command")
}

// Commits resolves revisions to full ids, leaving out those that name no commit.
func (r *Repo) Commits(revisions ...string) (map[string]string, error) {
	var asked []string
	var input strings.Builder
	ids := map[string]string{}
	for _, revision := range revisions {
		if _, again := ids[revision]; !again && revision != "" && !strings.ContainsAny(revision, "\n\r\x00") {
			ids[revision], asked = "", append(asked, revision)
			input.WriteString(revision + "^{commit}\n")
		}
	}
	output, err := r.query(input.String(), "cat-file", "--batch-check=%(objectname)")
	clear(ids)
	for i, line := range strings.Split(output, "\n") {
		if i < len(asked) && IsID(line) {
			ids[asked[i]] = line
		}
	}
	return ids, err
}

// IsID reports whether text is a commit id, whole or shortened.
func IsID(text string) bool {
	return len(text) >= 4 && len(text) <= 64 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// SameID compares ids as text, for commits that are gone. One may be shortened.
func SameID(a, b string) bool {
	n := min(len(a), len(b))
	return n >= 7 && IsID(a) && IsID(b) && strings.EqualFold(a[:n], b[:n])
}

// Short is an id as messages show it.
func Short(id string) string {
	if IsID(id) {
		return id[:min(len(id), 10)]
	}
	return diag.Shorten(id, 40)
}

// BranchRef is the unambiguous name of a local branch.
func BranchRef(name string) string { return "refs/heads/" + name }

// Branch is the checked-out branch, or empty when HEAD is detached.
func (r *Repo) Branch() (string, error) {
	// Reading HEAD saves a process, except where refs are kept in a reftable.
	own, _ := r.Dirs()
	head, _ := r.W.Read(world.Join(own, "HEAD"), 8192)
	if name, found := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/"); found && name != ".invalid" {
		return name, nil
	}
	ref, err := r.ask("", "symbolic-ref", "--quiet", "HEAD")
	name, _ := strings.CutPrefix(ref, "refs/heads/")
	return name, err
}

// BranchBelow is a branch whose name starts with name and a slash, which keeps
// git from creating name, or empty.
func (r *Repo) BranchBelow(name string) (string, error) {
	ref, err := r.query("", "for-each-ref", "--count=1", "--format=%(refname)", BranchRef(name)+"/")
	return strings.TrimPrefix(strings.TrimSpace(ref), "refs/heads/"), err
}

// MergeBase is the best common ancestor, or empty.
func (r *Repo) MergeBase(a, b string) (string, error) {
	return r.ask("", "merge-base", a, b)
}

// Config is a value of the repository's own configuration, or empty.
func (r *Repo) Config(key string) (string, error) {
	return r.ask("", "config", "--local", "--get", key)
}

// HasIdentity reports whether git knows an author and a committer.
func (r *Repo) HasIdentity() (bool, error) {
	for _, name := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if outcome, err := r.run(0, "", []string{"var", name}); err != nil || !outcome.Succeeded() {
			return false, err
		}
	}
	return true, nil
}

// Trailer is the first value of a trailer of HEAD's message.
func (r *Repo) Trailer(key string) (string, error) {
	values, err := r.query("", "log", "-1", "--no-show-signature", "--format=%(trailers:key="+key+",valueonly,unfold)")
	first, _, _ := strings.Cut(values, "\n")
	return strings.TrimSpace(first), err
}

// Dirs is this tree's git directory and the one it shares with other work
// trees, as gitrepository-layout(5) describes them.
func (r *Repo) Dirs() (own, common string) {
	follow := func(base, file, prefix, otherwise string) string {
		text, err := r.W.Read(world.Join(base, file), 8192)
		if err != nil {
			return otherwise
		}
		return linked(r.W, base, strings.TrimSpace(strings.TrimPrefix(text, prefix)))
	}
	own = follow(r.Top, ".git", "gitdir:", world.Join(r.Top, ".git"))
	return own, follow(own, "commondir", "", own)
}

// Private is a path for state of ours that must not travel with a branch.
func (r *Repo) Private(parts ...string) string {
	_, common := r.Dirs()
	return world.Join(common, append([]string{"pocketto"}, parts...)...)
}

// Shallow reports whether the clone lacks older history.
func (r *Repo) Shallow() bool {
	_, common := r.Dirs()
	info, _ := r.W.Stat(world.Join(common, "shallow"))
	return info.Exists()
}
