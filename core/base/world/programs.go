package world

import (
	"strconv"
	"strings"
	"time"
)

// Program is a program to run, without a shell.
type Program struct {
	Argv    []string
	Dir     string
	Input   string
	Env     []string      // NAME=value sets, NAME unsets
	Timeout time.Duration // 0 only for git queries, and when Attended
	Limit   int           // bytes of output
	Tail    bool          // past Limit, keep the end instead of stopping the program
	// Attended lets it prompt on the user's terminal. It needs World.Attended.
	Attended bool
}

// How a program ended.
const (
	Exited    = "exited"
	Signalled = "signalled"
	TimedOut  = "timeout"
	Overflow  = "overflow"
)

// Outcome is what a program did.
type Outcome struct {
	Ending         string
	Status         int
	Stdout, Stderr string
}

// Succeeded reports an exit status of 0.
func (o Outcome) Succeeded() bool { return o.Ending == Exited && o.Status == 0 }

// Describe says how the program ended, to follow its name in a sentence.
func (o Outcome) Describe() string {
	switch o.Ending {
	case Signalled:
		return "was ended by a signal"
	case TimedOut:
		return "timed out"
	case Overflow:
		return "printed too much"
	}
	return "exited with status " + strconv.Itoa(o.Status)
}

// Run starts a program and waits for it.
func (w *World) Run(p Program) (Outcome, error) {
	if p.Argv[0] != "git" && !w.MayRun {
		return Outcome{}, &Error{Kind: Denied, Action: "run", Path: p.Argv[0]}
	}
	primitive := "run"
	if p.Attended {
		primitive = "attend"
	}
	fields := []string{
		primitive, p.Dir, p.Input, strconv.Itoa(int(p.Timeout.Milliseconds())),
		strconv.Itoa(p.Limit), flag(p.Tail), strconv.Itoa(len(p.Env)),
	}
	results, err := w.call(append(append(fields, p.Env...), w.withoutShim(p.Argv)...)...)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{results[0], number(results[1]), results[2], results[3]}, nil
}

// Alive is false only when the system says that no such process exists.
func (w *World) Alive(pid int) bool {
	alive, err := w.one("alive", strconv.Itoa(pid))
	return err != nil || alive != ""
}

// SearchPath lists the absolute directories of PATH.
func (w *World) SearchPath() []string {
	separator := ":"
	if w.Windows {
		separator = ";"
	}
	var dirs []string
	for _, dir := range strings.Split(w.Env("PATH"), separator) {
		if IsAbs(w.Slashed(dir)) {
			dirs = append(dirs, w.Abs(dir))
		}
	}
	return dirs
}
