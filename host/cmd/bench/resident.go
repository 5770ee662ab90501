//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// resident is a process that stays loaded and times the calls that it is sent.
// resident.js shows the protocol.
type resident struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

func startResident(cmd *exec.Cmd) *resident {
	cmd.Stderr = os.Stderr
	r := &resident{cmd: cmd, requests: must(cmd.StdinPipe()), replies: json.NewDecoder(must(cmd.StdoutPipe()))}
	check(cmd.Start())
	return r
}

func (r *resident) run(dir string, args []string) sample {
	check(json.NewEncoder(r.requests).Encode(map[string]any{"dir": dir, "args": args}))
	var reply struct {
		Status       int
		Output       string
		Elapsed, CPU time.Duration
	}
	check(r.replies.Decode(&reply))
	if reply.Status != 0 {
		check(fmt.Errorf("%s, %q: exit status %d\n%.2000s", r.cmd, args, reply.Status, reply.Output))
	}
	return sample{elapsed: reply.Elapsed, cpu: reply.CPU, output: reply.Output}
}

func (r *resident) stop() {
	_ = r.requests.Close()
	_ = r.cmd.Wait()
}
