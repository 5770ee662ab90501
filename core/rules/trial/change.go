// Package trial holds the rules for trying a task's tests without its change: what is taken out,
// which commands are run, and what counts as proof.
package trial

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/format/pathrole"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// Split sorts a task's files into the code that is taken out, and its tests. Manifests and runners'
// settings stay, since a test that cannot start proves nothing. So do git's own files.
func Split(files, declaredTests []string) (code, tests []string) {
	for _, file := range files {
		isGits := slices.Contains([]string{".gitignore", ".gitattributes", ".gitmodules"}, path.Base(file))
		switch role := pathrole.Of(file, declaredTests); {
		case role == pathrole.Test:
			tests = append(tests, file)
		case role == pathrole.Code && !isGits:
			code = append(code, file)
		}
	}
	return code, tests
}

// Base is the newest commit that the work builds on, and that holds none of it. After a merge
// of main into the task's branch, that is main's commit. It is empty if the work began the history.
func Base(h *history.History, work *snapshot.Work) (base string) {
	holdsWork := map[string]bool{}
	for _, commit := range work.Commits {
		holdsWork[commit.ID] = true
	}
	holdsNone := func(id string) bool {
		holds := func(own *git.Commit) bool { return h.HasFiles(own) && h.Contains(id, own.ID) }
		return !holdsWork[id] && !slices.ContainsFunc(work.Commits, holds)
	}
	for _, commit := range slices.Backward(work.Commits) {
		for _, parent := range commit.Parents {
			isNewer := base == "" || h.Get(parent) != nil && (h.Get(base) == nil || h.Contains(parent, base))
			if isNewer && holdsNone(parent) {
				base = parent
			}
		}
	}
	return base
}

// Shared lists those of the files that other work has changed since the base. Taking them out
// would take that work out too, and a failure could be for its sake.
func Shared(h *history.History, work *snapshot.Work, base string, files []string) []string {
	seen, own, changed := h.Reach(base), map[string]bool{}, map[string]bool{}
	for _, commit := range work.Commits {
		own[commit.ID] = true
	}
	for id := range h.Reach(work.Head) {
		if commit := h.Get(id); commit != nil && !seen[id] && !own[id] {
			for _, file := range h.SharedFiles(commit) {
				changed[file] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !changed[file] })
}

// MayHoldTests reports a source file of a language in which tests can stand beside the code.
func MayHoldTests(file string) bool {
	languages := []string{".rs", ".zig", ".js", ".ts", ".mjs", ".mts", ".jsx", ".tsx"}
	return slices.Contains(languages, path.Ext(file)) && !pathrole.ByConvention(file)
}

var testMarks = []string{"#[cfg(test)]", "#[cfg(all(test", "#[test]", "::test]", "\ntest \"", "import.meta.vitest"}

// OwnTests is a source file from its first test on, or empty. By custom the tests come last.
func OwnTests(source string) string {
	start := len(source)
	for _, mark := range testMarks {
		if at := strings.Index(source[:start], mark); at >= 0 {
			start = at
		}
	}
	return strings.ReplaceAll(source[start:], "\r\n", "\n")
}
