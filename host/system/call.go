// Package system performs the primitives of docs/host-interface.md on the real
// operating system. It knows nothing of WebAssembly.
package system

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"time"
)

// Options connect a call to its surroundings.
type Options struct {
	Input    io.Reader // standard input; nil is empty
	Progress io.Writer // receives progress text; nil discards it
	Env      []string  // NAME=value settings; nil means the process's
	// Root, if set, confines the call to reading below it. Its name must be
	// absolute, with symbolic links resolved.
	Root *os.Root
	// Delegate runs a request on the Enterprise module; nil means that there is none.
	Delegate func(dir string, timeout time.Duration, args []string) (outcome string, result Result, err error)
	// Enterprise marks a call of that module, which alone may start gh.
	Enterprise bool
}

// Result is what a call hands to its finish primitive.
type Result struct {
	Status         int
	Stdout, Stderr string
}

// Call serves the primitives of one request. It is not safe for concurrent use.
type Call struct {
	ctx      context.Context
	options  Options
	files    files
	claims   map[string]string // the bytes that each claimed path was given
	result   Result
	finished bool
}

// NewCall starts a call, which cancelling ctx aborts. The caller must close it.
func NewCall(ctx context.Context, options Options) *Call {
	if options.Env == nil {
		options.Env = os.Environ()
	}
	call := &Call{ctx: ctx, options: options, files: allFiles{}, claims: map[string]string{}}
	if options.Root != nil {
		call.files = confinedFiles{options.Root}
	}
	return call
}

var primitives = map[string]struct {
	arguments int   // how many it needs at least
	numbers   []int // the positions of those that are numbers
	perform   func(*Call, arguments) ([]string, error)
}{
	"read":     {2, []int{1}, (*Call).read},
	"list":     {1, nil, (*Call).list},
	"stat":     {1, nil, (*Call).stat},
	"resolve":  {1, nil, (*Call).resolve},
	"mkdir":    {2, []int{1}, (*Call).mkdir},
	"replace":  {5, []int{3}, (*Call).replace},
	"claim":    {3, nil, (*Call).claim},
	"release":  {1, nil, (*Call).release},
	"remove":   {1, nil, (*Call).remove},
	"run":      {7, []int{2, 3, 5}, (*Call).run},
	"move":     {2, nil, (*Call).move},
	"attend":   {7, []int{2, 3, 5}, (*Call).runAttended},
	"delegate": {2, []int{1}, (*Call).delegate},
	"alive":    {1, []int{0}, (*Call).alive},
	"now":      {0, nil, (*Call).now},
	"sleep":    {1, []int{0}, (*Call).sleep},
	"env":      {1, nil, (*Call).env},
	"input":    {1, []int{0}, (*Call).input},
	"progress": {1, nil, (*Call).progress},
	"finish":   {3, []int{0}, (*Call).finish},
}

// Serve performs one primitive, given as its name and arguments. The reply is
// an empty string and the results, or an error kind and the system's message.
func (c *Call) Serve(fields ...string) []string {
	results, err := c.perform(fields)
	if err != nil {
		return []string{errorKind(err), err.Error()}
	}
	return append([]string{""}, results...)
}

func (c *Call) perform(fields []string) ([]string, error) {
	if len(fields) == 0 {
		return nil, errors.New("empty message")
	}
	name, args := fields[0], arguments(fields[1:])
	if c.ctx.Err() != nil && name != "release" && name != "finish" {
		return nil, errAborted
	}
	primitive, known := primitives[name]
	if !known {
		return nil, fmt.Errorf("unknown primitive %q", name)
	}
	if c.options.Root != nil && !slices.Contains(confinedPrimitives, name) {
		return nil, errConfined
	}
	if len(args) < primitive.arguments {
		return nil, fmt.Errorf("%s needs %d arguments", name, primitive.arguments)
	}
	for _, i := range primitive.numbers {
		if _, err := strconv.ParseUint(args[i], 10, 53); err != nil {
			return nil, fmt.Errorf("%s needs a number, not %q", name, args[i])
		}
	}
	return primitive.perform(c, args)
}

func (c *Call) finish(args arguments) ([]string, error) {
	c.result, c.finished = Result{Status: int(args.number(0)), Stdout: args[1], Stderr: args[2]}, true
	return nil, nil
}

// Result returns the call's result, which is zero until it has finished.
func (c *Call) Result() Result { return c.result }

// Finished reports whether the finish primitive has been served.
func (c *Call) Finished() bool { return c.finished }

// Close releases the claims that the call still holds. One that cannot be
// removed stays behind as a stale lock, for the core to recover.
func (c *Call) Close() {
	for path := range c.claims {
		_, _ = c.release(arguments{path})
	}
}

type arguments []string

// number returns an argument that perform has already checked.
func (a arguments) number(i int) int64 {
	n, _ := strconv.ParseInt(a[i], 10, 64)
	return n
}

func (a arguments) flag(i int) bool { return a[i] != "" }

func number(n int64) string { return strconv.FormatInt(n, 10) }

func flag(set bool) string {
	if set {
		return "1"
	}
	return ""
}
