package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"pocketto/conformance/testbed"
)

// skips lists the skipped tests under each reason.
type skips map[string][]string

func (s skips) add(reason, test string) {
	reason = cmp.Or(strings.TrimSpace(reason), "no reason given")
	s[reason] = append(s[reason], test)
}

var loggedLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.*)`)

// readGo reads the events of `go test -json`, where a skip's reason is the last thing that its test logged.
func (s skips) readGo(file string) error {
	events, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	lastLogged := map[string]string{}
	for line := range strings.Lines(string(events)) {
		var event struct{ Action, Package, Test, Output string }
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			return fmt.Errorf("read the Go tests' events: %w", err)
		}
		test := event.Package + " " + event.Test
		if logged := loggedLine.FindStringSubmatch(event.Output); logged != nil {
			lastLogged[test] = logged[1]
		}
		// A package without tests is also reported as a skip.
		if event.Action == "skip" && event.Test != "" {
			s.add(lastLogged[test], test)
		}
	}
	return nil
}

var skippedPoint = regexp.MustCompile(`(?m)^ *(?:not )?ok \d+ - (.*?) # (?:SKIP|TODO)(.*)$`)

// readNode reads TAP. A test marked as to do cannot fail, so it counts as skipped.
func (s skips) readNode(file string) error {
	events, err := os.ReadFile(file)
	for _, point := range skippedPoint.FindAllStringSubmatch(string(events), -1) {
		s.add(point[2], point[1])
	}
	return err
}

// avoidable reports a skip of a test that could run on this system.
func (s skips) avoidable() bool {
	for reason := range s {
		if !strings.HasPrefix(reason, testbed.OtherSystem) {
			return true
		}
	}
	return false
}

func (s skips) summary() string {
	if len(s) == 0 {
		return "No test was skipped.\n"
	}
	text := "Skipped:\n"
	for _, reason := range slices.Sorted(maps.Keys(s)) {
		tests := s[reason]
		text += fmt.Sprintf("  %s: %s", reason, slices.Min(tests))
		if len(tests) > 1 {
			text += fmt.Sprintf(" and %d more", len(tests)-1)
		}
		text += "\n"
	}
	if s.avoidable() {
		text += "`.ci/run` installs what they need.\n"
	}
	return text
}
