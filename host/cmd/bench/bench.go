//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// bench is what all sections share: a clean environment and the interfaces.
type bench struct {
	options
	scratch    string
	env        []string
	binary     string
	interfaces []userInterface // the Go command line is the first
	pi         *pi
}

// userInterface is one way for a command to reach the core.
type userInterface struct {
	name string
	warm bool // it stays loaded, so its baseline is an empty Node process and not npx
	run  func(dir string, args []string) sample
}

func newBench(scratch string, o options) *bench {
	root := must(os.Getwd())
	b := &bench{options: o, scratch: must(filepath.EvalSymlinks(scratch))}
	b.binary = b.path("pocketto")
	// Nothing is inherited but PATH: NODE_EXTRA_CA_CERTS alone can triple Node's start.
	b.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.path("home"), "GIT_CONFIG_NOSYSTEM=1",
		"npm_config_offline=true", "npm_config_update_notifier=false",
	}
	write(b.path("home/.gitconfig"), "[user]\nname = Benchmark\nemail = benchmark@example.invalid\n[maintenance]\nauto = false\n")
	execute(exec.Command("go", "build", "-o", b.binary, "./host/cmd/pocketto"))
	b.installNoOp()

	b.pi = b.startPi(root)
	b.interfaces = []userInterface{
		{name: "Go", run: b.commandLine(b.binary)},
		{name: "Node", run: b.commandLine("node", filepath.Join(root, "pi-extension/cli.js"))},
		{name: "Pi", warm: true, run: b.pi.run},
	}
	first := b.interfaces[0].run(b.scratch, []string{"--version"})
	fmt.Printf("%s/%s, %d cores, %s, Node %s, module %.1f MB, first compilation %.1f s, medians of %d\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(),
		strings.TrimSpace(execute(b.command(root, "node", "--version")).output),
		float64(must(os.Stat("wasm/pocketto.wasm")).Size())/1e6, first.elapsed.Seconds(), b.rounds)
	return b
}

func (b *bench) close() { b.pi.stop() }

func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

func (b *bench) command(dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, b.env
	return cmd
}

func (b *bench) commandLine(start ...string) func(string, []string) sample {
	return func(dir string, args []string) sample { return execute(b.command(dir, append(start, args...)...)) }
}

func (b *bench) installNoOp() {
	write(b.path("no-op/package.json"), `{"name": "no-op", "version": "1.0.0", "bin": {"no-op": "main.js"}}`)
	write(b.path("no-op/main.js"), "#!/usr/bin/env node\n")
	write(b.path("npx/package.json"), `{"private": true}`)
	execute(b.command(b.path("npx"), "npm", "install", "--no-audit", "--no-fund", "--install-links", "../no-op"))
}

// baselines are measured between the commands that they are compared with.
type baselines struct{ node, npx samples }

func (b *bench) measureBaselines(into *baselines) {
	into.node = append(into.node, execute(b.command(b.scratch, "node", "-e", "0")))
	into.npx = append(into.npx, execute(b.command(b.path("npx"), "npx", "--no", "no-op")))
}

// gitUse is the git processes that a command starts, and the time that they themselves report.
type gitUse struct {
	processes int
	seconds   float64
}

// traceGit runs a command, untimed, with git's own tracing on.
func (b *bench) traceGit(dir string, args []string) (use gitUse) {
	trace := b.path("git-trace")
	write(trace, "")
	cmd := b.command(dir, append([]string{b.binary}, args...)...)
	cmd.Env = append(cmd.Environ(), "GIT_TRACE2_EVENT="+trace)
	execute(cmd)
	for line := range bytes.Lines(must(os.ReadFile(trace))) {
		var event struct {
			Event, SID string
			Seconds    float64 `json:"t_abs"`
		}
		// A slash in the session's id marks a process that git itself started.
		check(json.Unmarshal(line, &event))
		if event.Event == "atexit" && !strings.Contains(event.SID, "/") {
			use = gitUse{use.processes + 1, use.seconds + event.Seconds}
		}
	}
	return use
}

func write(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}
