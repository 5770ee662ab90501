//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

// sample is one successful run.
type sample struct {
	elapsed, cpu time.Duration
	peakBytes    int64
	output       string
}

// execute runs a program, and ends the benchmark unless it succeeds.
func execute(cmd *exec.Cmd) sample {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	forgetOwnPeak()
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if err != nil {
		check(fmt.Errorf("%s: %w\n%.2000s%.2000s", cmd, err, &stdout, &stderr))
	}
	state := cmd.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{elapsed: elapsed, cpu: state.UserTime() + state.SystemTime(), peakBytes: peak, output: stdout.String()}
}

// forgetOwnPeak shrinks this process, since Linux starts a child's peak memory at its parent's.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

type samples []sample

func (s samples) median(of func(sample) float64) float64 {
	values := make([]float64, len(s))
	for i := range s {
		values[i] = of(s[i])
	}
	slices.Sort(values)
	return (values[(len(s)-1)/2] + values[len(s)/2]) / 2
}

func (s samples) megabytes() float64 {
	return s.median(func(one sample) float64 { return float64(one.peakBytes) / 1e6 })
}

func (o options) milliseconds(s samples) float64 {
	return s.median(func(one sample) float64 {
		if o.cpu {
			return one.cpu.Seconds() * 1000
		}
		return one.elapsed.Seconds() * 1000
	})
}
