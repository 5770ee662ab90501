//go:build unix

package conformance

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"pocketto/conformance/testbed"
)

// anything stands for a field of a reply that differs from run to run.
const anything = "*"

func probeCommand(host string) []string {
	module := built("probe.wasm")
	if host == "go" {
		return []string{built("runmodule"), module}
	}
	return []string{"node", filepath.Join(root, "pi-extension", "test", "run-module.js"), module}
}

var buildProbe = once(func() [][]string {
	runner := probeCommand("go")
	return [][]string{
		{"go", "build", "-o", runner[0], "./conformance/runmodule"},
		{"go", "run", "./wasm/build", "-o", runner[1], "./testdata/probe"},
		append(runner, "now"), // fills the cache
	}
})

// probe is the test guest on one host, in a directory of its own.
type probe struct {
	*testing.T
	host, dir string
	stdin     io.Reader
	limits    string // shell commands that run just before the host
}

// onBothHosts runs a test on each host after a shell script has prepared the
// directory, and requires that both leave the same files.
func onBothHosts(t *testing.T, setup string, test func(*probe)) {
	t.Parallel()
	buildProbe(t)
	dir := filepath.Join(realTempDir(t), "work")
	var left []string
	for _, host := range []string{"go", "node"} {
		t.Run(host, func(t *testing.T) {
			check(t, os.Mkdir(dir, 0o755))
			defer func() { check(t, removeTree(dir)) }()
			p := &probe{T: t, host: host, dir: dir, limits: "umask 022"}
			p.shell(setup)
			test(p)
			files, err := readTree(dir)
			check(t, err)
			left = append(left, files.String())
		})
	}
	if len(left) == 2 && left[0] != left[1] {
		t.Errorf("the hosts left different files:\n%s", difference("go", left[0], "node", left[1]))
	}
}

func (p *probe) shell(script string) string {
	p.Helper()
	cmd := exec.Command("sh", "-ec", "umask 022\n"+script)
	cmd.Dir = p.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// step is a primitive and its reply. A field's leading "./" means the directory.
type step struct{ primitive, reply []string }

func do(primitive ...string) step { return step{primitive: primitive, reply: []string{""}} }

func (s step) gives(results ...string) step {
	return step{s.primitive, append([]string{""}, results...)}
}

func (s step) fails(kind string) step { return step{s.primitive, []string{kind, anything}} }

func (p *probe) absolute(fields []string) []string {
	fields = slices.Clone(fields)
	for i, field := range fields {
		if strings.HasPrefix(field, "./") {
			fields[i] = filepath.Join(p.dir, field)
		}
	}
	return fields
}

// running is a call in progress.
type running struct {
	*probe
	steps  []step
	cmd    *exec.Cmd
	stdout strings.Builder
	stderr *bufio.Reader
}

func (p *probe) start(steps ...step) *running {
	p.Helper()
	argv := append([]string{"-c", p.limits + `; exec "$@"`, "sh"}, probeCommand(p.host)...)
	for _, step := range steps {
		argv = append(append(argv, p.absolute(step.primitive)...), ";")
	}
	r := &running{probe: p, steps: steps, cmd: exec.CommandContext(p.Context(), "sh", argv[:len(argv)-1]...)}
	r.cmd.Dir, r.cmd.Stdin, r.cmd.Stdout = p.dir, p.stdin, &r.stdout
	r.cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "TZ=Asia/Kolkata", "COLOUR=grün", "SHAPE=round", testbed.CacheSetting()}
	stderr, err := r.cmd.StderrPipe()
	check(p.T, err)
	r.stderr = bufio.NewReader(stderr)
	check(p.T, r.cmd.Start())
	return r
}

func (r *running) wait() (status int, stderr string) {
	r.Helper()
	rest, err := io.ReadAll(r.stderr)
	check(r.T, err)
	_ = r.cmd.Wait() // the status is all that matters
	return r.cmd.ProcessState.ExitCode(), string(rest)
}

// replies waits for a normal end, checks each reply and returns them all.
func (r *running) replies() [][]string {
	r.Helper()
	if status, stderr := r.wait(); status != 0 || stderr != "" {
		r.Fatalf("exit status %d, stderr %q", status, stderr)
	}
	var replies [][]string
	for line := range strings.Lines(r.stdout.String()) {
		replies = append(replies, unquoteFields(r.T, line))
	}
	if len(replies) != len(r.steps) {
		r.Fatalf("%d replies to %d primitives", len(replies), len(r.steps))
	}
	matches := func(got, want string) bool { return got == want || want == anything }
	for i, step := range r.steps {
		if want := r.absolute(step.reply); want != nil && !slices.EqualFunc(replies[i], want, matches) {
			r.Errorf("%.200q\n got %.200q\nwant %.200q", step.primitive, replies[i], want)
		}
	}
	return replies
}

func unquoteFields(t *testing.T, line string) (fields []string) {
	for line != "" {
		quoted, err := strconv.QuotedPrefix(line)
		check(t, err)
		field, err := strconv.Unquote(quoted)
		check(t, err)
		fields, line = append(fields, field), line[len(quoted)+1:]
	}
	return fields
}

func (p *probe) expect(steps ...step) [][]string {
	p.Helper()
	return p.start(steps...).replies()
}

// unchecked is a primitive whose reply the test examines itself.
func unchecked(primitive ...string) step { return step{primitive: primitive} }

func (p *probe) requireOutput(script, want string) {
	p.Helper()
	if got := p.shell(script); got != want {
		p.Errorf("%s printed %q, want %q", script, got, want)
	}
}

func (p *probe) requireMode(name string, want os.FileMode) {
	p.Helper()
	info, err := os.Lstat(filepath.Join(p.dir, name))
	check(p.T, err)
	if info.Mode() != want {
		p.Errorf("%s has mode %v, want %v", name, info.Mode(), want)
	}
}

// holdPipe opens the named pipe "held", which a test's programs open for
// writing. The function that it returns blocks until all of them have ended.
func (p *probe) holdPipe() (opened <-chan struct{}, waitForEnd func()) {
	path := filepath.Join(p.dir, "held")
	check(p.T, syscall.Mkfifo(path, 0o600))
	open, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		pipe, err := os.Open(path)
		close(open)
		if err == nil {
			defer pipe.Close()
			_, err = io.Copy(io.Discard, pipe)
		}
		ended <- err
	}()
	return open, func() { check(p.T, <-ended) }
}
