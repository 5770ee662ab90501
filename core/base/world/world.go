// Package world is the core's only way to files, programs and time: typed
// calls over the primitives of docs/host-interface.md.
package world

import (
	"errors"
	"strconv"
	"time"
)

// Host performs one primitive and returns its reply.
type Host func(fields ...string) []string

// World is one request and the host that serves it.
type World struct {
	Args     []string
	Dir      string // the working directory
	Windows  bool
	PID      int
	HostName string
	Program  string // how the command line was started; may be empty
	Terminal bool
	Sandbox  bool     // the host confines reads to Dir, and allows nothing else
	Agent    bool     // the caller is not the user
	Grants   []string // decisions that the user gave for this call
	CanMove  bool     // the host offers Move
	Attended bool     // the host offers to run a program on the user's terminal

	// MayWrite and MayRun are granted per command, so that a slip in one that
	// only reads cannot change a file or start anything but git.
	MayWrite, MayRun bool

	host Host
}

const interfaceVersion = "1"

// New reads a request. It returns the world even with an error, so that the
// error can be reported through it.
func New(host Host, request []string) (*World, error) {
	w := &World{host: host}
	var dir, program, version string
	for i := 0; i+1 < len(request); i += 2 {
		switch value := request[i+1]; request[i] {
		case "interface":
			version = value
		case "arg":
			w.Args = append(w.Args, value)
		case "dir":
			dir = value
		case "system":
			w.Windows = value == "windows"
		case "pid":
			w.PID = number(value)
		case "host":
			w.HostName = value
		case "program":
			program = value
		case "terminal":
			w.Terminal = value != ""
		case "sandbox":
			w.Sandbox = value != ""
		case "caller":
			w.Agent = value != ""
		case "offer":
			w.CanMove = w.CanMove || value == "move"
			w.Attended = w.Attended || value == "attend"
		case "grant":
			w.Grants = append(w.Grants, value)
		}
	}
	w.Dir = w.Abs(dir)
	if program != "" {
		w.Program = w.Abs(program)
	}
	if version != interfaceVersion {
		return w, errors.New("the host and the module are from different releases; reinstall Pocketto")
	}
	return w, nil
}

func (w *World) call(fields ...string) ([]string, error) {
	reply := w.host(fields...)
	if reply[0] == "" {
		return reply[1:], nil
	}
	failure := &Error{Kind: Kind(reply[0]), Action: fields[0], Detail: reply[1]}
	if len(fields) > 1 {
		failure.Path = fields[1]
	}
	return nil, failure
}

func (w *World) one(fields ...string) (string, error) {
	results, err := w.call(fields...)
	if err != nil {
		return "", err
	}
	return results[0], nil
}

// Now is the time in the user's zone.
func (w *World) Now() (time.Time, error) {
	results, err := w.call("now")
	if err != nil {
		return time.Time{}, err
	}
	return time.UnixMilli(int64(number(results[0]))).In(time.FixedZone("", number(results[1]))), nil
}

// Sleep waits, unless the call is aborted.
func (w *World) Sleep(d time.Duration) error {
	_, err := w.call("sleep", strconv.Itoa(int(d.Milliseconds())))
	return err
}

// Env is an environment variable, empty when unset or withheld.
func (w *World) Env(name string) string {
	value, _ := w.one("env", name)
	return value
}

// Input is the call's standard input.
func (w *World) Input(limit int) (string, error) {
	return w.one("input", strconv.Itoa(limit))
}

// Progress shows text while the command is still running.
func (w *World) Progress(text string) {
	w.host("progress", text)
}

// Finish hands the call's result to the host.
func (w *World) Finish(status int, stdout, stderr string) {
	w.host("finish", strconv.Itoa(status), stdout, stderr)
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func flag(set bool) string {
	if set {
		return "1"
	}
	return ""
}
