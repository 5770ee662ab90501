// Package corpus tests the reading of folders as pocketto-pi left them: untidy
// plans, and logs of the old pipeline. Those in testdata were made up for it.
package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
)

// corpus is a folder of plans' folders and a graphs.json, with what each must give.
type corpus struct {
	dir     string
	folders map[string]expected
	graphs  int

	atBaseline    string // how `check` begins its one finding of tasks done at the baseline
	sharedCommits int
}

// expected is what one plan's folder must give.
type expected struct {
	flow, phases string // of a plan that can be structured; either may be left out
	refusal      string
	otherShape   bool // it has neither the title nor the section of packets
	vagueDepends int  // lines that say "[depends: all …]"
	strayPackets int  // packets under a heading that is no task's
	strayIn      string
	errors       []string // the rules under which `check` fails it
	noLog        bool
}

func misshapen(errors ...string) expected {
	return expected{refusal: "NO_TASKS", otherShape: true, errors: errors}
}

func TestOurOwnCorpus(t *testing.T) {
	corpus{dir: "testdata", graphs: 3, atBaseline: "2 tasks of 3", sharedCommits: 1, folders: map[string]expected{
		"tide-tables":  {flow: "T1→T2,T3(PARALLEL)"},
		"seed-library": {phases: "T1,T3,T6 T2,T4,T7,T5"},
		"ferry-tickets": {
			refusal: "UNKNOWN_TASK_REF", vagueDepends: 2, strayPackets: 2, strayIn: "Task 1",
			errors: []string{"unknown-task-ref"},
		},
		"kiln-bookings": misshapen("packets-section", "phase-state", "plan-title"),
		"hive-scales":   misshapen(),
		"choir-rota":    misshapen("packet-field", "packets-section", "plan-title"),
		"star-charts":   {refusal: "NO_TASKS", errors: []string{"packets-section", "plan-title"}, noLog: true},
	}}.test(t)
}

func (c corpus) test(t *testing.T) {
	for name, want := range c.folders {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open := func(t *testing.T) folder { return openFolder(t, filepath.Join(c.dir, name)) }
			t.Run("structure", func(t *testing.T) { open(t).testStructure(want) })
			t.Run("commands", func(t *testing.T) { open(t).testExtraction() })
			if !want.noLog {
				t.Run("old log", func(t *testing.T) { open(t).testOldLog(want) })
				t.Run("abandon", func(t *testing.T) { open(t).testAbandon() })
			}
		})
	}
	t.Run("check", c.testCheck)
	t.Run("status", c.testStatus)
	t.Run("graphs", c.testGraphs)
}

// copied is a project that holds a copy of from in its folder to.
func copied(t *testing.T, from, to string) *native.Project {
	t.Helper()
	p := native.New(t)
	story.Check(t, os.CopyFS(p.Path(to), os.DirFS(from)))
	return p
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
