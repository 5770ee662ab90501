package testoutput

// `go test` prints each package in one piece, and ends it with a line such as "ok  \tname\t0.1s".
// Only with -v or -json does it name the tests that passed.

import (
	"strings"

	"pocketto/core/base/jsondoc"
)

// goPackage gathers a package's lines until the one that ends it.
type goPackage struct {
	reading
	printed map[string][]string // with -v, by each test that has started
	current string
	failing bool // the indented lines belong to a failure
	crashed bool // all lines do: it panicked
}

func readGo(out output) (all reading) {
	pkg := &goPackage{}
	var unbuilt []string // the compiler may speak before any package's turn
	for _, line := range out.lines {
		passed, failed := strings.HasPrefix(line, "ok  \t"), strings.HasPrefix(line, "FAIL\t")
		hasNoFiles := strings.HasPrefix(line, "?   \t") && strings.HasSuffix(line, "[no test files]") ||
			strings.HasPrefix(line, "\t") && strings.Contains(line, "\t\tcoverage: ")
		switch {
		case isCompilerLine(line) && pkg.printed == nil && !pkg.crashed:
			unbuilt = append(unbuilt, line)
			continue
		case line == "FAIL":
			all.endsFailed = all.found
			continue
		case hasNoFiles, passed && strings.HasSuffix(line, "[no tests to run]"):
		case passed:
			all.endsFailed = false
			all.add(pkg.passed())
		case failed:
			all.endsFailed = true
			all.add(pkg.failed(line))
		default:
			pkg.read(line)
			continue
		}
		all.found, pkg = true, &goPackage{}
	}
	all.ListsAll = !all.AtLeast
	if len(all.FailureLines) > 0 {
		all.FailureLines = append(unbuilt, all.FailureLines...)
	}
	return all
}

func isCompilerLine(line string) bool {
	place, _, _ := strings.Cut(line, " ")
	return strings.Contains(place, ".go:") && !strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "go: ")
}

func (p *goPackage) passed() Report {
	// A failure in a package that passed is text that a test printed.
	p.Run -= p.Failed
	p.Failed, p.FailureLines = 0, nil
	if p.printed == nil {
		return Report{Run: max(p.Run, 1), AtLeast: true}
	}
	return p.Report
}

func (p *goPackage) failed(line string) Report {
	p.AtLeast = p.printed == nil
	p.FailureLines = append(p.FailureLines, line)
	return p.Report
}

func (p *goPackage) read(line string) {
	if startsWithAny(line, "=== RUN ", "=== CONT ", "=== NAME ", "=== PAUSE ") {
		if p.printed == nil {
			p.printed = map[string][]string{}
		}
		p.current, p.failing = line[strings.LastIndexByte(line, ' ')+1:], false
		p.printed[p.current] = append(p.printed[p.current], "")
		return
	}
	if p.readResult(line) {
		return
	}
	if isBenchmark := strings.HasPrefix(line, "Benchmark") && strings.Contains(line, " ns/op"); isBenchmark {
		p.Run++
	}
	p.crashed = p.crashed || startsWithAny(line, "panic: ", "fatal error: ")
	p.failing = p.failing && strings.HasPrefix(line, " ")
	if p.failing || p.crashed {
		p.FailureLines = append(p.FailureLines, line)
	} else if p.printed != nil {
		p.printed[p.current] = append(p.printed[p.current], line)
	}
}

// readResult reads "--- PASS: TestName (0.00s)", which may follow a line that a test left open.
func (p *goPackage) readResult(line string) bool {
	_, rest, _ := strings.Cut(line, "--- ")
	verdict, rest, _ := strings.Cut(rest, ": ")
	name, isTimed := untimed(rest)
	_, hasStarted := p.printed[name]
	if !isTimed || !hasStarted && (p.printed != nil || verdict != "FAIL") {
		return false
	}
	switch verdict {
	case "PASS":
		p.summed(1, 0, 0)
	case "SKIP":
		p.summed(0, 0, 1)
	case "FAIL":
		p.summed(0, 1, 0)
		p.FailureLines = append(append(p.FailureLines, line), p.printed[name]...)
	default:
		return false
	}
	delete(p.printed, name)
	p.failing = verdict == "FAIL"
	p.named(name, verdict != "SKIP")
	return true
}

// unwrapGoEvents turns the events of -json, whose packages are interleaved, into the text of -v.
func unwrapGoEvents(lines []string) (plain []string) {
	texts := map[string]*strings.Builder{}
	var order []string
	flush := func(pkg string) {
		if text := texts[pkg]; text != nil {
			plain = append(plain, strings.Split(text.String(), "\n")...)
			delete(texts, pkg)
		}
	}
	for _, line := range lines {
		event := goEvent(line)
		if event == nil {
			plain = append(plain, line)
			continue
		}
		pkg, action := event.Text("Package"), event.Text("Action")
		if action == "build-output" {
			plain = append(plain, strings.TrimSuffix(event.Text("Output"), "\n"))
			continue
		}
		if texts[pkg] == nil {
			texts[pkg], order = &strings.Builder{}, append(order, pkg)
		}
		texts[pkg].WriteString(event.Text("Output"))
		if ends := action == "pass" || action == "fail" || action == "skip"; ends && !event.Has("Test") {
			flush(pkg)
		}
	}
	for _, unfinished := range order {
		flush(unfinished)
	}
	return plain
}

func goEvent(line string) *jsondoc.Object {
	if !startsWithAny(line, `{"Time":`, `{"Action":`, `{"ImportPath":`) {
		return nil
	}
	value, _ := jsondoc.Parse(line)
	if event, _ := value.(*jsondoc.Object); event.Has("Action") {
		return event
	}
	return nil
}
