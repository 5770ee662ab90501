//go:build unix

package conformance

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

// program holds the arguments of the run primitive.
type program struct {
	dir, input     string
	timeout, limit int
	tail           string
	settings       []string
}

var usual = program{dir: "./", timeout: 60_000, limit: 1000}

func (p program) run(argv ...string) step {
	fixed := []string{"run", p.dir, p.input, strconv.Itoa(p.timeout), strconv.Itoa(p.limit), p.tail, strconv.Itoa(len(p.settings))}
	return do(slices.Concat(fixed, p.settings, argv)...)
}

func (p program) shell(script string) step { return p.run("sh", "-c", script) }

func shellStep(script string) step { return usual.shell(script) }

func TestRun(t *testing.T) {
	setup := `mkdir bin; printf '#!/bin/sh\necho tool\n' > bin/tool; cp bin/tool plain; chmod +x bin/tool`
	onBothHosts(t, setup, func(p *probe) {
		with := func(settings ...string) program { return program{dir: "./", limit: 1000, settings: settings} }
		p.stdin = strings.NewReader("the host's own input")
		p.expect(
			shellStep(`printf 'out\377'; echo err >&2; exit 3`).gives("exited", "3", "out\xff", "err\n"),
			shellStep("echo last; kill -KILL $$").gives("signalled", "0", "last\n", ""),
			usual.run("printf", "[%s]", "a b", "$HOME", "").gives("exited", "0", "[a b][$HOME][]", ""),
			shellStep("echo a; echo b >/dev/stdout; echo c >/dev/stderr; echo d >&2; cat /dev/stdin").gives("exited", "0", "a\nb\n", "c\nd\n"),
			program{dir: "./", input: "fed", timeout: 60_000, limit: 9}.run("cat", "/dev/stdin").gives("exited", "0", "fed", ""),
			usual.run("cat").gives("exited", "0", "", ""),
			program{dir: "./bin", limit: 1000}.run("pwd", "-P").gives("exited", "0", p.dir+"/bin\n", ""),
			program{dir: "./", input: "fed", limit: 9}.run("cat").gives("exited", "0", "fed", ""),
			program{dir: "./", input: strings.Repeat("x", 100_000), limit: 9}.run("true").gives("exited", "0", "", ""),
			with("SIZE=a=b", "SHAPE").shell("echo $COLOUR $SIZE ${SHAPE-unset}").gives("exited", "0", "grün a=b unset\n", ""),
			with("PATH="+p.dir+"/bin").run("tool").gives("exited", "0", "tool\n", ""),
			usual.run("bin/tool").gives("exited", "0", "tool\n", ""),
			with("PATH=bin").run("tool").fails("not-found"),
			usual.run("pocketto-no-such-program").fails("not-found"),
			usual.run("./plain").fails("denied"),
			with("PATH="+p.dir).run("plain").fails("denied"),
			program{dir: "./missing", limit: 9}.run("true").fails("not-found"),
			program{dir: "./missing", limit: 9, timeout: 1000}.run("true").fails("not-found"),
		)
	})
}

func TestRunLimitsOutput(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		four, tail := program{dir: "./", timeout: 60_000, limit: 4}, program{dir: "./", timeout: 60_000, limit: 4, tail: "1"}
		p.expect(
			four.shell("printf ab; printf cd >&2").gives("exited", "0", "ab", "cd"),
			four.shell("printf abc; printf de >&2").gives("overflow", "0", "", ""),
			four.run("yes").gives("overflow", "0", "", ""),
			program{dir: "./", limit: 4}.run("yes").gives("overflow", "0", "", ""),
			tail.shell("head -c 20000000 /dev/zero; printf 12345; printf abcde >&2; exit 2").gives("exited", "2", "2345", "bcde"),
		)
	})
}

// stubbornChild outlasts any test run unless it is killed. It holds the pipe.
const stubbornChild = `trap '' TERM; exec 3> held; sleep 3600 &`

func TestTimeoutEndsTheGroup(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		_, waitForEnd := p.holdPipe()
		brief := program{dir: "./", timeout: 1500, limit: 1000}
		p.expect(
			// The leader obeys; its child has no share in the output and does not.
			brief.shell(`exec 4>&1 > /dev/null 2>&1; trap '' TERM; exec 3> held; sleep 3600 4>&- &
				trap 'echo warned >&4; exit 7' TERM; echo started >&4; wait`).gives("timeout", "0", "started\nwarned\n", ""),
		)
		waitForEnd()
	})
}

func TestOpenOutputEndsTheGroup(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		_, waitForEnd := p.holdPipe()
		p.expect(shellStep(stubbornChild+" echo done; exit 4").gives("exited", "4", "done\n", ""))
		waitForEnd()
	})
}
