//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// timePi runs pi.ts in the real Pi, on the Node that Pi needs.
func (b *bench) timePi() {
	root, dir := must(os.Getwd()), must(os.MkdirTemp(b.scratch, "pi-"))
	node, plan := filepath.Join(root, "node_modules/.bin/node"), shape{tasks: 10, bytes: 60_000}.plan(planName)
	write(filepath.Join(dir, specFile(planName)), specText)
	write(filepath.Join(dir, planFile(planName)), plan)
	execute(b.command(dir, "git", "init"))
	pi := b.command(dir, node, filepath.Join(root, "node_modules/.bin/pi"),
		"--no-session", "-e", filepath.Join(root, "host/cmd/bench/pi.ts"), "-p", "/bench "+planFile(planName))
	pi.Env = append(pi.Environ(), "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0")

	var baseline samples
	measureBaseline := func() {
		for range 5 * b.rounds {
			baseline = append(baseline, execute(b.command(dir, node, "-e", "0")))
		}
	}
	measureBaseline()
	output := must(pi.CombinedOutput())
	measureBaseline()
	measured, err := os.ReadFile(filepath.Join(dir, "measured.json"))
	if err != nil {
		check(fmt.Errorf("nothing was measured in Pi:\n%.2000s", output))
	}
	var replies []struct {
		Elapsed, CPU time.Duration
		Resident     int64
	}
	check(json.Unmarshal(measured, &replies))
	var calls samples
	for _, reply := range replies {
		calls = append(calls, sample{elapsed: reply.Elapsed, cpu: reply.CPU, peakBytes: reply.Resident})
	}

	empty := b.milliseconds(baseline)
	var lines []string
	for _, span := range [][2]int{{0, 1}, {100, 200}, {1000, 2000}, {5000, 6000}, {len(calls) - 1000, len(calls)}} {
		some := calls[span[0]:span[1]]
		ms := b.milliseconds(some)
		lines = append(lines, fmt.Sprintf("%d to %d|%.1f|%.2f|%.0f", span[0]+1, span[1], ms, ms/empty, some.megabytes()))
	}
	title := fmt.Sprintf("`structure --dry-run` on %d KB through Pi's `pocketto` tool. `node -e 0` takes %.1f ms.", len(plan)/1000, empty)
	table(title, "Calls|ms|÷ node|Pi's resident MB", lines)
}
