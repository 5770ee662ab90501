// Package testoutput reads what test runners print.
package testoutput

import (
	"slices"
	"strings"
)

// Report is what the runners in one command's output said.
type Report struct {
	Runners []string `json:"runners"` // none for a runner that we do not know
	Run     int      `json:"run"`     // those that passed or failed
	Skipped int      `json:"skipped"`
	Failed  int      `json:"failed"`
	// AtLeast is set when the output gives no count, and a package that passed is taken for one test.
	AtLeast bool `json:"atLeast"`
	// Failing is a runner that an npm script started, and that ended with a failure.
	Failing string `json:"-"`
	// Idle is a runner that ran no test.
	Idle string `json:"idle"`
	// ListsAll is set when the output names every test, as `go test -v` does and `go test` does not.
	ListsAll     bool     `json:"listsAll"`
	RanNames     []string `json:"ranNames"`
	SkippedNames []string `json:"skippedNames"`
	// FailureLines is what the failing tests printed or, where that is not known, all the output.
	FailureLines []string `json:"-"`
}

// Fate is what an output says of one test.
type Fate int

// The fates of a test, from the least that is known for it.
const (
	Absent  Fate = iota // the output names every test, and not this one
	Unknown             // the output does not name every test
	Skipped
	Ran // it passed or failed
)

// FateOf looks for a test by the name or title in its source. Across commands, the greatest fate holds.
func (r Report) FateOf(name string) Fate {
	isIt := func(reported string) bool { return holdsName(reported, name) }
	switch {
	// Names repeat across files, so one that ran does not vouch for one that was skipped.
	case slices.ContainsFunc(r.SkippedNames, isIt):
		return Skipped
	case slices.ContainsFunc(r.RanNames, isIt):
		return Ran
	case r.ListsAll:
		return Absent
	}
	return Unknown
}

// holdsName allows for the file and groups before a name, and for a case's parameters after it.
func holdsName(reported, name string) bool {
	for _, mark := range []string{"[", "/", " > ", " › "} {
		if strings.HasPrefix(reported, name+mark) || strings.Contains(reported, "::"+name+mark) {
			return true
		}
	}
	group, endsInName := strings.CutSuffix(reported, name)
	startsPart := func(mark string) bool { return strings.HasSuffix(group, mark) }
	return endsInName && (group == "" || slices.ContainsFunc([]string{"::", "/", " > ", " › "}, startsPart))
}
