package testoutput

// One command may start several runners, and a test may print anything, another runner's summary
// too. So each runner's reader goes over the whole output and takes only that runner's exact forms.
// Printed text can then add to a count, but cannot take from one. Where tests ran, text alone
// never fails a command: the runner must also be named in it, or in a script that it started.

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
)

// MaxBytes is how much of the end of an output is read.
const MaxBytes = 4 << 20

// maxNames keeps a report small enough to store.
const maxNames = 50_000

// output is what a command printed.
type output struct {
	lines   []string
	command string
	scripts string // what npm, pnpm or yarn said that it would run
}

// reading is what one runner said.
type reading struct {
	Report
	found      bool
	endsFailed bool // its last summary has a failure
	mayBeEmpty bool // it was told to pass with no tests
}

type runner struct {
	name    string
	started string // a part of any command that starts it
	read    func(output) reading
}

var runners = []runner{
	{"go test", "go test", readGo},
	{"node --test", " --test", readNode},
	{"vitest", "vitest", readVitest},
	{"jest", "jest", readJest},
	{"Playwright", "playwright test", readPlaywright},
	{"pytest", "pytest", readPytest},
	{"cargo test", "cargo test", readCargo},
}

// Read reads what a command printed.
func Read(command, printed string) Report {
	out := output{lines: linesOf(printed), command: command}
	out.scripts = scriptsIn(out.lines)
	report := Report{ListsAll: true}
	isWhole := len(printed) < MaxBytes
	readings := make([]reading, len(runners))
	for i, runner := range runners {
		readings[i] = runner.read(out)
	}
	someRan := slices.ContainsFunc(readings, func(r reading) bool { return r.Run > 0 })
	for i, runner := range runners {
		said := readings[i]
		wasStarted := out.mentions(runner.started)
		// Beside tests that ran, a claim that none did may be text that they printed.
		isExcused := someRan && (!wasStarted || said.mayBeEmpty)
		if !said.found || said.Run == 0 && isExcused {
			continue
		}
		report.Runners = append(report.Runners, runner.name)
		report.add(said.Report)
		if said.Run == 0 && isWhole {
			report.Idle = runner.name
		}
		if said.endsFailed && strings.Contains(out.scripts, runner.started) {
			report.Failing = runner.name
		}
	}
	if len(report.RanNames)+len(report.SkippedNames) > maxNames {
		report.RanNames, report.SkippedNames, report.ListsAll = nil, nil, false
	}
	report.ListsAll = report.ListsAll && isWhole && len(report.Runners) > 0
	if len(report.FailureLines) == 0 {
		report.FailureLines = out.lines
	}
	return report
}

func (r *Report) add(part Report) {
	r.Run += part.Run
	r.Skipped += part.Skipped
	r.Failed += part.Failed
	r.AtLeast = r.AtLeast || part.AtLeast
	r.ListsAll = r.ListsAll && part.ListsAll
	r.RanNames = append(r.RanNames, part.RanNames...)
	r.SkippedNames = append(r.SkippedNames, part.SkippedNames...)
	r.FailureLines = append(r.FailureLines, part.FailureLines...)
}

func linesOf(printed string) []string {
	lines := strings.Split(diag.WithoutEscapes(printed), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \r")
	}
	return unwrapGoEvents(lines)
}

// scriptsIn finds the line after "> package@1.0.0 test", and yarn's "$ jest" below its banner.
func scriptsIn(lines []string) string {
	var scripts []string
	for i := 1; i < len(lines); i++ {
		byNpm := strings.HasPrefix(lines[i-1], "> ") && strings.HasPrefix(lines[i], "> ")
		byYarn := strings.HasPrefix(lines[i-1], "yarn run ") && strings.HasPrefix(lines[i], "$ ")
		if byNpm || byYarn {
			scripts = append(scripts, lines[i])
		}
	}
	return strings.Join(scripts, "\n")
}

// mentions reports whether the command, or a script that it ran, has one of the options.
func (o output) mentions(options ...string) bool {
	return slices.ContainsFunc(options, func(option string) bool {
		return strings.Contains(o.command, option) || strings.Contains(o.scripts, option)
	})
}

// summed adds one of a runner's summaries.
func (r *reading) summed(passed, failed, skipped int) {
	r.found, r.endsFailed = true, failed > 0
	r.Run += passed + failed
	r.Failed += failed
	r.Skipped += skipped
}

func (r *reading) named(name string, ran bool) {
	if ran {
		r.RanNames = append(r.RanNames, name)
	} else {
		r.SkippedNames = append(r.SkippedNames, name)
	}
}

func (r *reading) namesAddUp() bool { return len(r.RanNames)+len(r.SkippedNames) == r.Run+r.Skipped }
