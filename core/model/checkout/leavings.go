package checkout

// A test run may leave files that git does not ignore, such as coverage output. They are no one's
// work. One is known either because `verify` saw it appear and it has not changed since, or, for
// tests that were run by hand, by a name that only a tool would give.

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
)

// Any part of a path, or a run of parts, that a test tool owns.
const toolOutput = `__pycache__ .pytest_cache .hypothesis .coverage htmlcov coverage.xml coverage.out cover.out
	.nyc_output lcov.info lcov-report coverage-final.json coverage-summary.json coverage/clover.xml coverage/tmp
	playwright-report test-results/.last-run.json`

// LeavingsFile lists what tests left in a work tree, as entries that end in NUL.
func LeavingsFile(s *load.Plan, top string) string {
	return s.Git.Private("test-leavings", store.Hash(top)[:32])
}

// Leaving is a file's entry in that list.
func Leaving(w *world.World, top, file string) string {
	return Stamp(w, world.Join(top, file)) + " " + file + "\x00"
}

// WithoutLeavings removes from a work tree's status what tests left. A file that a task names is work.
func WithoutLeavings(s *load.Plan, top string, dirt []git.Dirt) []git.Dirt {
	mayBeLeft := func(d git.Dirt) bool { return d.Untracked && s.IsCode(d.Path) }
	if !slices.ContainsFunc(dirt, mayBeLeft) {
		return dirt
	}
	list, _, _ := store.ReadBytes(s.W, LeavingsFile(s, top))
	noted := map[string]bool{}
	for entry := range strings.SplitAfterSeq(list, "\x00") {
		noted[entry] = true
	}
	return slices.DeleteFunc(slices.Clone(dirt), func(d git.Dirt) bool {
		names := func(task *execlog.Task) bool { return slices.Contains(s.Declared(task), d.Path) }
		isLeft := mayBeLeft(d) && (isToolOutput(d.Path) || noted[Leaving(s.W, top, d.Path)])
		return isLeft && !slices.ContainsFunc(s.Log.Tasks, names)
	})
}

func isToolOutput(file string) bool {
	for name := range strings.FieldsSeq(toolOutput) {
		if strings.Contains("/"+file+"/", "/"+name+"/") {
			return true
		}
	}
	return path.Ext(file) == ".pyc"
}
