// Package command is the command line of the wazero host.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"golang.org/x/term"

	"pocketto/host"
)

const (
	// At this setting the first collection comes at 16 MB, which a usual command does not reach.
	gcPercent = 400
	thriftyGC = 50
	// abortGrace outlasts the ending of a program that ignores SIGTERM.
	abortGrace = 3 * time.Second
)

// Run runs module on argv, which starts with the program's
// name, and returns the exit status. It takes over the process's signals and
// garbage collector, and leaves the freeing of memory to the process's exit.
func Run(module []byte, argv []string, stdin io.Reader, stdout, stderr io.Writer) int {
	result, err := call(module, argv, stdin, stdout, stderr)
	if err == nil {
		err = show(result, stdout, stderr)
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "Error:", err)
		return 1
	}
	return result.Status
}

func call(module []byte, argv []string, stdin io.Reader, stdout, stderr io.Writer) (host.Result, error) {
	usualGC := debug.SetGCPercent(gcPercent)
	onCompile := func() {
		// Compiling, unlike a command, makes a great deal of garbage.
		debug.SetGCPercent(usualGC)
		if isTerminal(stderr) {
			_, _ = fmt.Fprintln(stderr, "Compiling Pocketto for this machine. This takes a few seconds.")
		}
	}
	options := host.Options{Module: module, CacheDir: cacheDir(), Sandbox: sandboxFor(argv[1:]), OnCompile: onCompile}
	core, err := host.New(context.Background(), options)
	if err != nil {
		return host.Result{}, err
	}
	// A command that reaches a collection is a long one, and from then on memory matters more.
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, thriftyGC)
	return core.Run(abortOnSignal(), host.Request{
		Args: argv[1:], Program: programPath(argv[0]), Input: stdin, Progress: stderr,
		Terminal: isTerminal(stdout), Attended: isTerminal(stdin),
	})
}

func sandboxFor(args []string) *host.Sandbox {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if slices.Contains(args, "--sandbox") {
		return &host.Sandbox{}
	}
	return nil
}

func show(result host.Result, stdout, stderr io.Writer) error {
	var err error
	if result.Stdout != "" {
		_, err = io.WriteString(stdout, result.Stdout)
	}
	_, _ = io.WriteString(stderr, result.Stderr)
	// A reader that has seen enough, such as head, is no failure.
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("write the output: %w", err)
	}
	return nil
}

func abortOnSignal() context.Context {
	// Dying of a closed stderr would leave locks behind. Ignoring the signal
	// instead would be inherited by the programs that we start.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Should the core be stuck, a later signal ends the process the usual way.
	context.AfterFunc(ctx, func() { time.AfterFunc(abortGrace, stop) })
	return ctx
}

func cacheDir() string {
	if dir := os.Getenv("POCKETTO_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "pocketto")
}

// programPath keeps symbolic links, since the link is the name that the user knows.
func programPath(name string) string {
	path, err := exec.LookPath(name)
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return ""
	}
	path, _ = filepath.Abs(path)
	return path
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
