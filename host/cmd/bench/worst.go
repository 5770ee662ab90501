//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// worstCase is a file built to be expensive. At its full count it is just under a limit.
type worstCase struct {
	name  string
	file  string // in the plan's folder
	count int
	build func(count int) string
}

const (
	worstPlan = "execution-plan.md"
	planHead  = "# EXECUTION PLAN — Worst\n\n## Pocket Packets\n\n### Task 1: First [prereq]\n\n"
	logHead   = `{"header": {"status": "IN_PROGRESS", "pipeline": 5}, ` +
		`"phases": [{"order": 1, "file": "execution-plan.md", "status": "WAITING", `
)

func repeated(head, unit, tail string) func(int) string {
	return func(count int) string { return head + strings.Repeat(unit, count) + tail }
}

// numbered repeats a unit in which %[1]d counts from 2, and %[2]d from 1.
func numbered(head, unit, tail string) func(int) string {
	return func(count int) string {
		var out strings.Builder
		for i := range count {
			fmt.Fprintf(&out, unit, i+2, i+1)
		}
		return head + out.String() + tail
	}
}

func staircase(steps int) string {
	var out strings.Builder
	for depth := range steps {
		out.WriteString(strings.Repeat("  ", depth) + "- a\n")
	}
	return out.String()
}

var worstCases = []worstCase{
	{"one huge line", worstPlan, 4_000_000, repeated(planHead, "a ", "\n")},
	{"one huge line of brackets", worstPlan, 4_000_000, repeated(planHead+"Task 2 ", "[d", "\n")},
	{"one huge line of code spans", worstPlan, 1_600_000, repeated(planHead+"Verify: TBD ", "`a`, ", "\n")},
	{"one huge list of files", worstPlan, 700_000, numbered(planHead+"Files: ", "%[1]d.a, ", "\n")},
	{"long annotations", worstPlan, 490,
		numbered(planHead, "### Task %[1]d: B [depends: T%[2]d]"+strings.Repeat("[x]", 19)+"\n", "")},
	{"long task names", worstPlan, 16,
		numbered(planHead, "### Task %[1]d: "+strings.Repeat("a ", 32_000)+"[depends: T%[2]d]\n", "")},
	{"lists nested on one line", worstPlan, 3000, repeated(planHead, strings.Repeat("- ", 32)+"a\n", "")},
	{"lists nested by indent", worstPlan, 70, repeated(planHead, staircase(64), "")},
	{"blank lines in a deep list", worstPlan, 7500, repeated(planHead+staircase(64), "\n", "")},
	{"nested quotes", worstPlan, 3000, repeated(planHead, strings.Repeat(">", 32)+" a\n\n", "")},
	{"open fences in lists", worstPlan, 49_000, repeated(planHead, "- ```a\nb\n", "")},
	{"indented fence openers", worstPlan, 99_000, repeated(planHead, "    ```a\n", "")},
	{"headings", worstPlan, 49_000, repeated(planHead, "## OBJECTIVE again\n"+strings.Repeat("x ", 70)+"\n", "")},
	{"a chain of tasks", worstPlan, 4990, numbered(planHead, "### Task %[1]d: A [depends: T%[2]d]\nModify: a.go\n", "")},
	{"one level of tasks", worstPlan, 4990, numbered(planHead, "### Task %[1]d: A [parallel: T%[2]d]\nCreate: a.go\n", "")},
	{"tasks on cycles", worstPlan, 4990, numbered(planHead, "### Task %[1]d: A [depends: T%[2]d, T%[1]d]\n", "")},
	{"tasks in an open fence", worstPlan, 9900, numbered(planHead+"```\n", "### Task %[1]d: A [depends: T%[2]d]\n", "")},
	{"deep JSON", "log.json", 3000, repeated(logHead+`"x": [`,
		strings.Repeat("[", 59)+`"`+strings.Repeat("a", 2500)+`"`+strings.Repeat("]", 59)+",", "0]}]}")},
	{"JSON with many keys", "log.json", 190_000, numbered(logHead, `"key %[1]d": %[2]d, `, `"x": 0}]}`)},
	{"a one-line log of broken tasks", "log.json", 4990, numbered(logHead+`"tasks": [`,
		`{"id": "T%[1]d", "status": "DONE", "depends": "T%[2]d", "name": "`+strings.Repeat("a", 1500)+`"},`,
		`{"id": "T1", "status": "WAITING"}]}]}`)},
	{"past the limit of bytes", worstPlan, 90_000_000, repeated("", "a", "")},
	{"past the limit of lines", worstPlan, 8_000_000, repeated("", "\n", "")},
}

// timeWorstCases checks each file at a tenth of its size and in full.
func (b *bench) timeWorstCases() {
	var lines []string
	for _, worst := range worstCases {
		if !b.match.MatchString(worst.name) {
			continue
		}
		line := worst.name
		for _, through := range [][]string{{b.binary}, {"node", filepath.Join(must(os.Getwd()), "pi-extension/cli.js")}} {
			tenth, full := b.checkWorst(through, worst, worst.count/10), b.checkWorst(through, worst, worst.count)
			line += fmt.Sprintf("|%.0f|× %.1f|%.0f|× %.1f",
				b.milliseconds(full), b.milliseconds(full)/b.milliseconds(tenth),
				full.megabytes(), full.megabytes()/tenth.megabytes())
		}
		lines = append(lines, line)
	}
	table("`check` on the worst files under the limits, and its growth from a tenth of their size.",
		"File|Go ms|Growth|MB|Growth|Node ms|Growth|MB|Growth", lines)
}

func (b *bench) checkWorst(program []string, worst worstCase, count int) samples {
	dir := must(os.MkdirTemp(b.scratch, "worst-"))
	defer func() { check(os.RemoveAll(dir)) }()
	write(filepath.Join(dir, "docs/pocket/plans/worst", worst.file), worst.build(count))
	// Findings make it exit 1, so what shows success is its last line.
	checksOnePlan := `"$@" check | tail -n 1 | grep '^Checked 1 plan'`
	return samples{execute(b.command(dir, append([]string{"sh", "-c", checksOnePlan, "sh"}, program...)...))}
}
