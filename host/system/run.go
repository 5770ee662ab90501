package system

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// grace is how long a program gets to obey SIGTERM, or to close its output.
const grace = time.Second

func (c *Call) run(args arguments) ([]string, error) { return c.runProgram(args, false) }

func (c *Call) runAttended(args arguments) ([]string, error) { return c.runProgram(args, true) }

// runProgram leaves an attended program in our session, where it can prompt on the terminal.
func (c *Call) runProgram(args arguments, attended bool) ([]string, error) {
	dir, input, timeout := args[0], args[1], time.Duration(args.number(2))*time.Millisecond
	count, rest := args.number(5), args[6:]
	if count >= int64(len(rest)) {
		return nil, errors.New("run needs a program after its settings")
	}
	env, argv := applySettings(c.options.Env, rest[:count]), rest[count:]
	if isGH(argv[0]) && !c.options.Enterprise {
		return nil, errGH
	}
	path, err := findProgram(argv[0], env)
	if err != nil {
		return nil, err
	}
	output := newOutput(args.number(3), args.flag(4))
	cmd := &exec.Cmd{Path: path, Args: argv, Dir: dir, Env: env}
	if attended && input == "" {
		cmd.Stdin = os.Stdin
	}
	program, err := start(cmd, input, output, timeout > 0 && !attended)
	if err != nil {
		return nil, err
	}
	timedOut := c.supervise(program, timeout)

	state := program.cmd.ProcessState
	stdout, stderr := output.text()
	switch {
	case c.ctx.Err() != nil:
		return nil, errAborted
	case timedOut:
		return []string{"timeout", "0", stdout, stderr}, nil
	case output.overflowed():
		return []string{"overflow", "0", "", ""}, nil
	case state == nil:
		return nil, program.waitErr
	case !state.Exited():
		return []string{"signalled", "0", stdout, stderr}, nil
	}
	return []string{"exited", number(int64(state.ExitCode())), stdout, stderr}, nil
}

// supervise returns once the program has exited and its output is collected.
func (c *Call) supervise(p *program, timeout time.Duration) (timedOut bool) {
	defer p.group.close()
	defer p.output.close()
	var deadline <-chan time.Time
	if timeout > 0 {
		deadline = time.After(timeout)
	}
	select {
	case <-p.exited:
		select {
		case <-p.output.ended:
			if !p.output.overflowed() {
				return false
			}
		case <-time.After(grace):
		case <-p.output.overflow:
		case <-c.ctx.Done():
		}
	case <-deadline:
		timedOut = true
	case <-p.output.overflow:
	case <-c.ctx.Done():
	}
	p.group.end()
	<-p.exited
	// A process that left the group can hold the pipes for ever.
	select {
	case <-p.output.ended:
	case <-time.After(grace / 4):
	}
	return timedOut
}

type program struct {
	cmd     *exec.Cmd
	group   *group
	output  *output
	exited  chan struct{}
	waitErr error // set before exited closes
}

func start(cmd *exec.Cmd, input string, output *output, ownGroup bool) (*program, error) {
	p := &program{cmd: cmd, output: output, exited: make(chan struct{})}
	closeWriters, err := output.attach(cmd)
	if err != nil {
		return nil, err
	}
	defer closeWriters()
	var stdin io.WriteCloser
	if input != "" {
		stdin, err = cmd.StdinPipe()
	}
	if err == nil {
		p.group, err = startGroup(cmd, ownGroup)
	}
	if err != nil {
		output.close()
		return nil, err
	}
	if stdin != nil {
		go func() {
			// A program is free not to read its input.
			_, _ = io.WriteString(stdin, input)
			_ = stdin.Close()
		}()
	}
	go func() {
		p.waitErr = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

func applySettings(inherited, settings []string) []string {
	// Never nil, which exec.Cmd would replace with the process's environment.
	env := append([]string{}, inherited...)
	for _, setting := range settings {
		name, _, sets := strings.Cut(setting, "=")
		env = slices.DeleteFunc(env, func(old string) bool {
			oldName, _, _ := strings.Cut(old, "=")
			return sameVariable(oldName, name)
		})
		if sets {
			env = append(env, setting)
		}
	}
	return env
}

// findProgram searches the PATH of env, where exec.LookPath knows only the
// process's. Relative entries are skipped: they would run a project's own files.
func findProgram(name string, env []string) (string, error) {
	if strings.Contains(filepath.ToSlash(name), "/") {
		return name, nil
	}
	var failure error = &exec.Error{Name: name, Err: exec.ErrNotFound}
	for _, dir := range filepath.SplitList(variable(env, "PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		candidate := filepath.Join(dir, name)
		path, err := exec.LookPath(candidate)
		if err == nil {
			return path, nil
		}
		if requireRegular(os.Stat(candidate)) == nil {
			failure = err // it is there, but cannot be started
		}
	}
	return "", failure
}
