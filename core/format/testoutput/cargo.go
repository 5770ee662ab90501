package testoutput

import "strings"

// readCargo adds up the summaries, of which each target has its own, most often with no test.
func readCargo(out output) (r reading) {
	for _, line := range out.lines {
		rest, isOfTest := strings.CutPrefix(line, "test ")
		if !isOfTest {
			continue
		}
		if name, verdict, isResult := strings.Cut(rest, " ... "); isResult {
			r.named(strings.TrimSuffix(name, " - should panic"), !strings.HasPrefix(verdict, "ignored"))
			continue
		}
		_, totals, _ := strings.Cut(rest, ". ")
		totals, _, _ = strings.Cut(totals, "; finished in ")
		if count := counts(totals, ";"); count != nil && strings.HasPrefix(rest, "result: ") {
			r.summed(count["passed"]+count["measured"], count["failed"], count["ignored"])
		}
	}
	r.ListsAll = r.namesAddUp()
	starts := func(line string) bool { return strings.HasPrefix(line, "---- ") }
	r.FailureLines = sections(out.lines, starts, func(line string) bool { return line == "failures:" })
	return r
}
