package testoutput

import (
	"slices"
	"strings"
)

func readPytest(out output) (r reading) {
	for _, line := range out.lines {
		totals, isSummary := pytestTotals(line)
		if !isSummary {
			r.readPytestResult(line)
			continue
		}
		count := counts(totals, ",")
		passed, skipped := count["passed"]+count["xpassed"], count["skipped"]+count["xfailed"]
		ranNothing := totals == "no tests ran" || count["deselected"] > 0 || strings.Contains(totals, " collected")
		if passed+count["failed"]+skipped > 0 || ranNothing || strings.HasPrefix(line, "=") && count != nil {
			r.summed(passed, count["failed"], skipped)
		}
	}
	r.ListsAll = r.namesAddUp()
	starts := func(line string) bool {
		return strings.HasPrefix(line, "=") && slices.Contains([]string{"FAILURES", "ERRORS"}, strings.Trim(line, "= "))
	}
	ends := func(line string) bool {
		_, isSummary := pytestTotals(line)
		return isSummary || strings.Contains(line, "= warnings summary =")
	}
	r.FailureLines = sections(out.lines, starts, ends)
	return r
}

// pytestTotals reads "== 1 failed, 2 passed in 0.02s ==".
func pytestTotals(line string) (totals string, isSummary bool) {
	totals, duration, _ := strings.Cut(strings.Trim(line, "= "), " in ")
	duration, _, _ = strings.Cut(duration, " (")
	_, decimals, _ := strings.Cut(duration, ".")
	isTimed := len(decimals) == len("00s") && strings.HasSuffix(decimals, "s") && isDigit(duration[0])
	return totals, isTimed && !strings.HasPrefix(line, " ")
}

// readPytestResult reads "test_a.py::test_b PASSED [ 33%]", which -v prints.
func (r *reading) readPytestResult(line string) {
	if !strings.Contains(line, ".py::") {
		return
	}
	for _, verdict := range []string{" PASSED", " FAILED", " XPASS", " SKIPPED", " XFAIL"} {
		if name, _, found := strings.Cut(line, verdict); found && strings.Contains(name, "::") {
			r.named(name, verdict != " SKIPPED" && verdict != " XFAIL")
			return
		}
	}
}
