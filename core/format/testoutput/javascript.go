package testoutput

// Vitest, jest and Playwright list tests with the same marks, and differ in their summaries.

import "strings"

func readVitest(out output) (r reading) {
	for i, line := range out.lines {
		if line == "No test files found, exiting with code 0" {
			r.found, r.mayBeEmpty = true, true
		}
		totals, isTotals := strings.CutPrefix(line, "      Tests  ")
		if !isTotals || i == 0 || !strings.HasPrefix(out.lines[i-1], " Test Files  ") {
			continue
		}
		totals, _, _ = strings.Cut(totals, " (")
		count := counts(totals, "|")
		r.summed(count["passed"]+count["expected fail"], count["failed"], count["skipped"]+count["todo"])
	}
	starts := func(line string) bool { return strings.HasPrefix(line, "⎯") }
	r.readDetails(out, starts, func(line string) bool { return strings.HasPrefix(line, " Test Files  ") })
	return r
}

func readJest(out output) (r reading) {
	for i, line := range out.lines {
		if startsWithAny(line, "No tests found, exiting with code 0", "No tests found related to files") {
			r.found, r.mayBeEmpty = true, true
		}
		totals, isTotals := strings.CutPrefix(line, "Tests:       ")
		if isTotals && i > 0 && strings.HasPrefix(out.lines[i-1], "Test Suites: ") {
			count := counts(totals, ",")
			r.summed(count["passed"], count["failed"], count["skipped"]+count["todo"])
		}
	}
	starts := func(line string) bool { return strings.HasPrefix(line, "  ● ") && line != "  ● Console" }
	ends := func(line string) bool { return line != "" && line[0] != ' ' || line == "  ● Console" }
	r.readDetails(out, starts, ends)
	return r
}

func readPlaywright(out output) (r reading) {
	started := false
	for _, line := range out.lines {
		if strings.HasPrefix(line, "Running ") && strings.Contains(line, " using ") && strings.Contains(line, " worker") {
			started, r.endsFailed = true, false
		}
		text, isIndented := strings.CutPrefix(line, "  ")
		if !started || !isIndented {
			continue
		}
		text, _ = untimed(text)
		count, failedBefore := counts(text, ","), r.endsFailed
		passed, skipped := count["passed"]+count["flaky"], count["skipped"]+count["did not run"]
		if passed+count["failed"]+skipped > 0 {
			r.summed(passed, count["failed"], skipped)
			r.endsFailed = r.endsFailed || failedBefore
		}
	}
	if !started && out.mentions("playwright test") && out.mentions("--pass-with-no-tests") {
		// It prints nothing then. Nor does it when its report goes elsewhere.
		r.found = !out.mentions("--reporter") && !strings.Contains(out.command, ">") && isSilent(out.lines)
	}
	starts := func(line string) bool { return strings.HasPrefix(line, "  1) ") }
	ends := func(line string) bool { return counts(strings.TrimPrefix(line, "  "), ",")["failed"] > 0 }
	r.readDetails(out, starts, ends)
	return r
}

// isSilent passes over what npm says.
func isSilent(lines []string) bool {
	for _, line := range lines {
		if line != "" && !strings.HasPrefix(line, "> ") {
			return false
		}
	}
	return true
}

// readDetails reads the names of the tests, and the sections that tell of failures.
func (r *reading) readDetails(out output, starts, ends func(string) bool) {
	if !r.found {
		return
	}
	r.FailureLines = sections(out.lines, starts, ends)
	for _, line := range out.lines {
		mark, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, _ = untimed(strings.TrimSpace(name))
		_, note, _ := strings.Cut(name, " (")
		if isFile := strings.Contains(note, " test") && isDigit(note[0]); isFile {
			continue
		}
		switch mark {
		case "✓", "√", "✕", "×", "✘":
			r.named(name, true)
		case "↓", "□":
			r.named(name, false)
		case "○", "✎":
			_, name, _ = strings.Cut(name, " ") // after "skipped" or "todo"
			r.named(name, false)
		case "-":
			if strings.Contains(name, " › ") {
				r.named(name, false)
			}
		}
	}
	r.ListsAll = r.namesAddUp()
}
