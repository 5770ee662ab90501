package testoutput

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// nodeTotals are the lines of a summary, in order.
var nodeTotals = []string{"tests", "suites", "pass", "fail", "cancelled", "skipped", "todo"}

// readNode reads both the spec reporter and TAP.
func readNode(out output) (r reading) {
	// Node reports a file in which no test ran as one passing test. Without a filter, it may be a script of assertions.
	filters := out.mentions("--test-name-pattern", "--test-skip-pattern", "--test-only")
	emptyFiles := 0
	for i, line := range out.lines {
		if total := nodeSummary(out.lines[i:]); total != nil {
			r.summed(max(total["pass"]-emptyFiles, 0), total["fail"]+total["cancelled"], total["skipped"]+total["todo"])
			emptyFiles = 0
		}
		name, ran, isResult := nodeResult(strings.TrimSpace(line))
		if isResult {
			r.named(name, ran)
		}
		if filters && ran && startsWithAny(line, "ok ", "✔ ") && isScriptFile(name) {
			emptyFiles++
		}
	}
	r.ListsAll = len(r.RanNames) >= r.Run
	if r.Failed > 0 {
		r.FailureLines = slices.Concat(tapFailures(out.lines), specFailures(out.lines))
	}
	return r
}

func isScriptFile(name string) bool {
	isPath := path.IsAbs(name) || !strings.Contains(name, " ")
	return isPath && slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}, path.Ext(name))
}

// nodeSummary is nil unless the lines start with one.
func nodeSummary(lines []string) map[string]int {
	if len(lines) < len(nodeTotals) || !startsWithAny(lines[0], "# tests ", "ℹ tests ") {
		return nil
	}
	total := map[string]int{}
	for i, name := range nodeTotals {
		_, digits, _ := strings.Cut(lines[i], " "+name+" ")
		number, err := strconv.Atoi(digits)
		if err != nil {
			return nil
		}
		total[name] = number
	}
	return total
}

func nodeResult(text string) (name string, ran, isResult bool) {
	if startsWithAny(text, "ok ", "not ok ") {
		_, name, isResult = strings.Cut(text, " - ")
		name, _, hasDirective := strings.Cut(name, " # ")
		return strings.ReplaceAll(strings.ReplaceAll(name, `\#`, "#"), `\\`, `\`), !hasDirective, isResult
	}
	if !startsWithAny(text, "✔ ", "✖ ", "﹣ ", "⚠ ", "▶ ") {
		return "", false, false
	}
	_, text, _ = strings.Cut(text, " ")
	directive := strings.LastIndex(text, "ms) # ")
	if directive >= 0 {
		text = text[:directive+len("ms)")]
	}
	name, isResult = untimed(text)
	return name, directive < 0, isResult
}

// tapFailures starts with what the tests printed, since that is all there is of a file that did not load.
func tapFailures(lines []string) []string {
	starts := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "not ok ") }
	ends := func(line string) bool { return strings.TrimSpace(line) == "..." }
	failures := slices.DeleteFunc(sections(lines, starts, ends), func(line string) bool {
		return startsWithAny(strings.TrimSpace(line), "---", "duration_ms: ", "failureType: ", "type: ")
	})
	return slices.Concat(crashOutput(lines, failures), failures)
}

func specFailures(lines []string) []string {
	starts := func(line string) bool { return line == "✖ failing tests:" }
	failures := sections(lines, starts, func(line string) bool { return strings.HasPrefix(line, "> ") })
	return slices.Concat(crashOutput(lines, failures), failures)
}

// crashOutput is what files printed before they ended with no result, which Node only calls 'test failed'.
func crashOutput(lines, failures []string) (kept []string) {
	if !slices.ContainsFunc(failures, func(line string) bool { return strings.HasSuffix(line, "'test failed'") }) {
		return nil
	}
	start := 0
	for i, line := range lines {
		name, _, isResult := nodeResult(strings.TrimSpace(line))
		if isResult && startsWithAny(line, "not ok ", "✖ ") && isScriptFile(name) {
			kept = append(kept, lines[start:i]...)
		}
		if isResult || line == "✖ failing tests:" {
			start = i + 1
		}
	}
	return kept
}
