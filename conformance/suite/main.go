// Suite is `npm test`. It runs the Go tests and the Node tests, and ends by
// saying what was skipped. With POCKETTO_NO_SKIPS set, a skip is a failure.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"pocketto/conformance/testbed"
)

func main() {
	if err := runSuite(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runSuite() error {
	scratch, err := testbed.NewScratch()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	goEvents, nodeEvents := filepath.Join(scratch, "go.json"), filepath.Join(scratch, "node.tap")
	goErr := runGoTests(goEvents)
	nodeErr := runNodeTests(nodeEvents, scratch)

	skipped := skips{}
	readErr := errors.Join(skipped.readGo(goEvents), skipped.readNode(nodeEvents))
	fmt.Print("\n", skipped.summary())
	var skipErr error
	if os.Getenv("POCKETTO_NO_SKIPS") != "" && skipped.avoidable() {
		skipErr = errors.New("POCKETTO_NO_SKIPS is set, and tests were skipped")
	}
	return errors.Join(goErr, nodeErr, readErr, skipErr)
}

func runGoTests(events string) error {
	return run("Go", "GOWORK=off", "go", "tool", "gotestsum", "--jsonfile", events,
		"--format-hide-empty-pkg", "--hide-summary", "skipped", "--", "-timeout", "30m", "./...")
}

func runNodeTests(events, scratch string) error {
	files, err := filepath.Glob("pi-extension/test/*.test.js")
	if err != nil {
		return err
	}
	flags := []string{
		// By default Node leaves a core idle, which is half of a small machine.
		"--test", fmt.Sprint("--test-concurrency=", runtime.GOMAXPROCS(0)),
		"--test-reporter=spec", "--test-reporter-destination=stdout",
		"--test-reporter=tap", "--test-reporter-destination=" + events,
	}
	return run("Node", "TMPDIR="+scratch, "node", append(flags, files...)...)
}

func run(language, setting, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), setting), os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("the %s tests failed: %w", language, err)
	}
	return nil
}
