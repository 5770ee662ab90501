package host

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

const interfaceVersion = "1"

// Request is a command for the core and its surroundings.
type Request struct {
	Args     []string // the command line after the program's name
	Dir      string   // the working directory; empty means the process's
	Program  string   // the absolute path that suggested commands start with; may be empty
	Terminal bool     // the output goes to a terminal
	Attended bool     // the process's standard input is a terminal, on which git may prompt
	Agent    bool     // an agent is calling, so the user's decisions need a grant
	Grants   []string // the decisions that the user has given for this call

	Input    io.Reader // standard input; nil is empty
	Progress io.Writer // receives progress text; nil discards it
	Env      []string  // NAME=value settings; nil means the process's
}

// Fields returns the request's message, completed with the facts of this process.
func (r Request) Fields() ([]string, error) {
	dir, err := realDirectory(r.Dir)
	if err != nil {
		return nil, err
	}
	hostname, err := os.Hostname()
	if err != nil {
		return nil, fmt.Errorf("find the host name: %w", err)
	}
	var terminal, caller string
	if r.Terminal {
		terminal = "1"
	}
	if r.Agent {
		caller = "agent"
	}
	fields := []string{"interface", interfaceVersion}
	for _, arg := range r.Args {
		fields = append(fields, "arg", arg)
	}
	fields = append(fields,
		"dir", filepath.ToSlash(dir),
		"system", runtime.GOOS,
		"pid", strconv.Itoa(os.Getpid()),
		"host", hostname,
		"program", filepath.ToSlash(r.Program),
		"terminal", terminal,
		"caller", caller,
		"offer", "move")
	if r.Attended {
		fields = append(fields, "offer", "attend")
	}
	for _, grant := range r.Grants {
		fields = append(fields, "grant", grant)
	}
	return fields, nil
}

func realDirectory(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return "", fmt.Errorf("find the working directory: %w", err)
	}
	return absolute, nil
}
