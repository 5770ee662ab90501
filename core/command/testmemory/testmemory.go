// Package testmemory keeps, in git's private folder, what test commands came to on this machine:
// passes, so that the same code is not tested twice, and the lines of failures, which may hold
// secrets and so stay out of the records. Losing any of it costs only a run.
package testmemory

import (
	"slices"
	"strings"
	"time"

	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/testoutput"
)

// Past maxEntries, the older half is forgotten.
const maxEntries = 1000

// Memory is that of one repository and all its worktrees.
type Memory struct {
	w   *world.World
	dir string
}

// Of is a repository's memory.
func Of(repo *git.Repo) Memory { return Memory{repo.W, repo.Private("test-results")} }

// Subject is a command on some code.
type Subject struct {
	Code    string // the same for commits that differ only in their records
	Folder  string // where it runs, from the top
	Command string
}

// Pass is the report of an earlier pass, unless the command has also failed on that code.
func (m Memory) Pass(subject Subject) (report testoutput.Report, found bool) {
	if failed, _ := m.w.Stat(m.fileOf("failed", subject)); failed.Exists() {
		return report, false
	}
	text, _, _ := store.ReadBytes(m.w, m.fileOf("passed", subject))
	value, _ := jsondoc.Parse(text)
	stored, found := value.(*jsondoc.Object)
	stored.Into(&report)
	return report, found
}

// NotePass remembers a pass.
func (m Memory) NotePass(subject Subject, report testoutput.Report) error {
	return m.write(m.fileOf("passed", subject), jsondoc.Compact(report))
}

// NoteFailure keeps any pass of the subject from being used, and remembers the lines for a commit's fix.
func (m Memory) NoteFailure(subject Subject, commit, lines string) error {
	if err := m.write(m.fileOf("failed", subject), ""); err != nil {
		return err
	}
	return m.write(m.file("lines", commit, subject.Command), lines)
}

// FailureLines is what a command last printed as it failed on a commit, or empty.
func (m Memory) FailureLines(commit, command string) string {
	lines, _, _ := store.ReadBytes(m.w, m.file("lines", commit, command))
	return lines
}

func (m Memory) fileOf(kind string, subject Subject) string {
	return m.file(kind, subject.Code, subject.Folder, subject.Command)
}

func (m Memory) file(kind string, key ...string) string {
	return world.Join(m.dir, store.Hash(strings.Join(key, "\x00"))[:32]+"."+kind)
}

func (m Memory) write(file, content string) error {
	m.prune()
	return store.WriteHint(m.w, file, content)
}

func (m Memory) prune() {
	entries, _ := m.w.List(m.dir)
	if len(entries) <= maxEntries {
		return
	}
	written := map[string]time.Time{}
	for _, entry := range entries {
		info, _ := m.w.Stat(world.Join(m.dir, entry.Name))
		written[entry.Name] = info.Modified
	}
	slices.SortFunc(entries, func(a, b world.Entry) int { return written[a.Name].Compare(written[b.Name]) })
	for _, entry := range entries[:len(entries)/2] {
		// A pass must not outlive the failure that makes it flaky.
		if key, isFailure := strings.CutSuffix(entry.Name, ".failed"); isFailure {
			_ = m.w.Remove(world.Join(m.dir, key+".passed"))
		}
		_ = m.w.Remove(world.Join(m.dir, entry.Name))
	}
}
