package system

import (
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"
)

func (*Call) alive(args arguments) ([]string, error) {
	// The system would truncate a larger id and answer for another process.
	pid := args.number(0)
	return []string{flag(pid > math.MaxInt32 || processExists(int(pid)))}, nil
}

func (*Call) now(arguments) ([]string, error) {
	now := time.Now()
	_, offset := now.Zone()
	return []string{number(now.UnixMilli()), number(int64(offset))}, nil
}

func (c *Call) sleep(args arguments) ([]string, error) {
	select {
	case <-time.After(time.Duration(args.number(0)) * time.Millisecond):
		return nil, nil
	case <-c.ctx.Done():
		return nil, errAborted
	}
}

func (c *Call) env(args arguments) ([]string, error) {
	return []string{variable(c.options.Env, args[0])}, nil
}

func variable(env []string, name string) string {
	for _, setting := range slices.Backward(env) {
		if key, value, _ := strings.Cut(setting, "="); sameVariable(key, name) {
			return value
		}
	}
	return ""
}

func sameVariable(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

func (c *Call) input(args arguments) ([]string, error) {
	if c.options.Input == nil {
		return []string{""}, nil
	}
	// A blocked read cannot be interrupted, so an abort leaves it behind.
	var content string
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = readAtMost(c.options.Input, args.number(0))
		done <- err
	}()
	select {
	case err := <-done:
		return []string{content}, err
	case <-c.ctx.Done():
		return nil, errAborted
	}
}

func (c *Call) progress(args arguments) ([]string, error) {
	if c.options.Progress != nil {
		// Nobody watching is no reason to fail the work.
		_, _ = io.WriteString(c.options.Progress, args[0])
	}
	return nil, nil
}
