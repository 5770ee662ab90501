// Package native runs the core inside a test's own process, on the Go host's
// real primitives and real git. It is for tests that need thousands of commands
// or a failing primitive; the scripts show that the module behaves the same.
package native

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/front/cli"
	"pocketto/host"
	"pocketto/host/system"
)

// T is what testing.T and rapid.T share.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Project is a temporary folder with a clean environment of its own.
type Project struct {
	Dir string
	Env []string
	t   T
}

// New is an empty folder. HOME and TMPDIR lie beside it.
func New(t T) *Project {
	t.Helper()
	p := &Project{t: t}
	base, err := os.MkdirTemp("", "pocketto-test-")
	p.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(base) })
	base, err = filepath.EvalSymlinks(base)
	p.must(err)
	for _, name := range []string{"work", "home", "tmp"} {
		p.must(os.Mkdir(filepath.Join(base, name), 0o777))
	}
	const date = "2026-03-02T09:00:00Z"
	p.Dir, p.Env = filepath.Join(base, "work"), []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(base, "home"), "TMPDIR=" + filepath.Join(base, "tmp"),
		"POCKETTO_LIFECYCLE_NOW=2026-03-02T09:00:00.000Z", "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + base,
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE=" + date,
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=" + date,
		"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
		"GIT_CONFIG_KEY_1=maintenance.auto", "GIT_CONFIG_VALUE_1=false",
	}
	return p
}

func (p *Project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%v", err)
	}
}

// In is the same project seen from another folder, absolute or relative.
func (p *Project) In(dir string) *Project { return &Project{Dir: p.Path(dir), Env: p.Env, t: p.t} }

// Path makes a name absolute.
func (p *Project) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

// Write creates a file and its folders.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.Path(name)), 0o777))
	p.must(os.WriteFile(p.Path(name), []byte(content), 0o666))
}

// Read returns a file that must be there.
func (p *Project) Read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.Path(name))
	p.must(err)
	return string(content)
}

// Git runs a git command that must succeed, and returns its trimmed output.
func (p *Project) Git(args ...string) string {
	p.t.Helper()
	command := exec.Command("git", args...)
	command.Dir, command.Env = p.Dir, p.Env
	output, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

// Init makes the folder a repository, and commits everything in it.
func (p *Project) Init() {
	p.t.Helper()
	p.Git("init", "--quiet", "--template=")
	p.Git("add", "--all")
	p.Git("commit", "--quiet", "--allow-empty", "-m", "Start")
}

// Commit writes one file, commits it alone and returns the commit.
func (p *Project) Commit(name, content string) string {
	p.t.Helper()
	p.Write(name, content)
	p.Git("add", "--", name)
	p.Git("commit", "--quiet", "-m", "Change "+name, "--", name)
	return p.Git("rev-parse", "HEAD")
}

// Result is a command's output. The envelope's parts are set under --json.
type Result struct {
	system.Result
	Data  *jsondoc.Object
	Error *jsondoc.Object
	Code  string // empty on success
}

// Call runs a request. Wrap, if not nil, stands between the core and the host,
// and may also change the request's fields.
func (p *Project) Call(request host.Request, wrap func(real world.Host, fields []string) world.Host) Result {
	p.t.Helper()
	request.Dir = p.Dir
	fields, err := request.Fields()
	p.must(err)
	call := system.NewCall(context.Background(), system.Options{Input: request.Input, Progress: request.Progress, Env: p.Env})
	defer call.Close()
	serve := world.Host(call.Serve)
	if wrap != nil {
		serve = wrap(serve, fields)
	}
	cli.Serve(serve, fields)
	result := Result{Result: call.Result()}
	value, _ := jsondoc.Parse(result.Stdout)
	envelope, _ := value.(*jsondoc.Object)
	result.Data, result.Error = envelope.Child("data"), envelope.Child("error")
	result.Code = result.Error.Text("code")
	return result
}

// Run runs a command under --json.
func (p *Project) Run(args ...string) Result {
	p.t.Helper()
	return p.Call(host.Request{Args: append([]string{"--json"}, args...)}, nil)
}

// Must runs a command that must not be refused, and returns its data.
func (p *Project) Must(args ...string) *jsondoc.Object {
	p.t.Helper()
	result := p.Run(args...)
	if result.Data == nil {
		p.t.Fatalf("pocketto %s was refused: %s", strings.Join(args, " "), result.Stdout)
	}
	return result.Data
}
