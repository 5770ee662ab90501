//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// pi is the real Pi, on the Node that it needs, timing the calls that it is sent. pi.ts shows the protocol.
type pi struct {
	cmd      *exec.Cmd
	requests *os.File
	replies  *json.Decoder
}

func (b *bench) startPi(root string) *pi {
	bin := filepath.Join(root, "node_modules/.bin")
	cmd := b.command(b.scratch, filepath.Join(bin, "node"), filepath.Join(bin, "pi"), "--no-session",
		"-e", filepath.Join(root, "host/cmd/bench/pi.ts"),
		"--pocketto-grant", "approve,start,close,abandon,recovery,skip-event", "-p", "/bench")
	cmd.Env = append(cmd.Environ(), "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0")
	theirRequests, requests, err := os.Pipe()
	check(err)
	replies, theirReplies, err := os.Pipe()
	check(err)
	cmd.ExtraFiles = []*os.File{theirRequests, theirReplies}
	if err := cmd.Start(); err != nil {
		check(fmt.Errorf("start Pi, which `npm ci` installs: %w", err))
	}
	_, _ = theirRequests.Close(), theirReplies.Close()
	return &pi{cmd: cmd, requests: requests, replies: json.NewDecoder(replies)}
}

func (p *pi) run(dir string, args []string) sample {
	check(json.NewEncoder(p.requests).Encode(map[string]any{"dir": dir, "args": args}))
	var reply struct {
		Failed       bool
		Output       string
		Elapsed, CPU time.Duration
		Resident     int64
	}
	check(p.replies.Decode(&reply))
	if reply.Failed {
		check(fmt.Errorf("%q failed in Pi:\n%.2000s", args, reply.Output))
	}
	return sample{elapsed: reply.Elapsed, cpu: reply.CPU, peakBytes: reply.Resident, output: reply.Output}
}

func (p *pi) stop() {
	_ = p.requests.Close()
	_ = p.cmd.Wait()
}

const piCalls = 10_000

// timeLongSession repeats one call in a new Pi, to show how it warms up and what it keeps.
func (b *bench) timeLongSession() {
	dir, plan := must(os.MkdirTemp(b.scratch, "pi-")), shape{tasks: 10, bytes: 60_000}.plan(planName)
	write(filepath.Join(dir, specFile(planName)), specText)
	write(filepath.Join(dir, planFile(planName)), plan)
	execute(b.command(dir, "git", "init"))
	session := b.startPi(must(os.Getwd()))
	defer session.stop()

	var base baselines
	var calls samples
	for len(calls) < piCalls {
		if len(calls)%1000 == 0 {
			b.measureBaselines(&base)
		}
		calls = append(calls, session.run(dir, []string{"structure", planFile(planName), "--dry-run"}))
	}
	node := b.milliseconds(base.node)
	var lines []string
	for _, span := range [][2]int{{0, 1}, {100, 200}, {1000, 2000}, {5000, 6000}, {piCalls - 1000, piCalls}} {
		some := calls[span[0]:span[1]]
		ms := b.milliseconds(some)
		lines = append(lines, fmt.Sprintf("%d to %d|%.1f|%.2f|%.0f", span[0]+1, span[1], ms, ms/node, some.megabytes()))
	}
	title := fmt.Sprintf("`structure --dry-run` on %d KB through Pi's `pocketto` tool. `node -e 0` takes %.1f ms.",
		len(plan)/1000, node)
	table(title, "Calls|ms|÷ node|Pi's resident MB", lines)
}
