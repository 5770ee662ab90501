//go:build unix

package conformance

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestRequest(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		hostname, err := os.Hostname()
		check(p.T, err)
		call := p.start(unchecked("request", "", "é ü"))
		values := map[string]string{}
		for fields := call.replies()[0]; len(fields) > 0; fields = fields[2:] {
			values[fields[0]] += fields[1] + "|"
		}
		for name, want := range map[string]string{
			"interface": "1", "arg": "request||é ü", "dir": p.dir, "system": runtime.GOOS, "host": hostname,
			"pid": strconv.Itoa(call.cmd.Process.Pid), "program": probeCommand(p.host)[len(probeCommand(p.host))-2],
			"terminal": "", "caller": "", "grant": "",
		} {
			if got := strings.TrimSuffix(values[name], "|"); got != want {
				p.Errorf("%s is %q, want %q", name, got, want)
			}
		}
	})
}

func TestProcessFacts(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		ended := exec.Command("true")
		check(p.T, ended.Run())
		before := time.Now().UnixMilli()
		replies := p.expect(
			do("sleep", "20"),
			do("now").gives(anything, "19800"),
			do("alive", strconv.Itoa(os.Getpid())).gives("1"),
			do("alive", "1").gives("1"),
			do("alive", strconv.Itoa(ended.Process.Pid)).gives(""),
			do("alive", "99999999999").gives("1"),
			do("env", "COLOUR").gives("grün"),
			do("env", "UNSET").gives(""),
			do("no-such-primitive").fails("io"),
		)
		if now, _ := strconv.ParseInt(replies[1][1], 10, 64); now < before || now > time.Now().UnixMilli() {
			p.Errorf("now is %d, outside the call that began at %d", now, before)
		}
	})
}

func TestInput(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		p.expect(do("input", "0").gives(""))
		p.stdin = strings.NewReader(fileBytes)
		p.expect(do("input", "5").gives(fileBytes))
		p.stdin = strings.NewReader(fileBytes)
		p.expect(do("input", "4").fails("too-large"))
	})
}

func TestTrapsReleaseClaims(t *testing.T) {
	for word, cause := range map[string]string{"trap": "panic: asked to trap\n", "grow": "runtime: out of memory"} {
		t.Run(word, func(t *testing.T) {
			onBothHosts(t, "", func(p *probe) {
				call := p.start(do("claim", "./lock", "./tmp", "mine"), do("mkdir", "./reached", mode777), do(word))
				status, stderr := call.wait()
				if status != 1 || call.stdout.Len() != 0 || strings.Count(stderr, "\n") != 1 ||
					!strings.HasPrefix(stderr, "Error: the core stopped unexpectedly: "+cause) {
					p.Errorf("exit status %d, stdout %q, stderr %q", status, &call.stdout, stderr)
				}
				p.requireOutput("echo *", "reached")
			})
		})
	}
}

func TestAbortEndsAProgram(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		opened, waitForEnd := p.holdPipe()
		call := p.start(
			do("claim", "./released", "./tmp", "mine"),
			do("claim", "./forgotten", "./tmp", "mine"),
			shellStep(stubbornChild+" wait").fails("aborted"),
			do("mkdir", "./late", mode777).fails("aborted"),
			do("now").fails("aborted"),
			do("progress", "late").fails("aborted"),
			do("release", "./released"),
		)
		<-opened
		check(p.T, call.cmd.Process.Signal(syscall.SIGTERM))
		call.replies()
		waitForEnd()
		p.requireOutput("echo *", "held")
	})
}

func TestHangupAborts(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		opened, waitForEnd := p.holdPipe()
		call := p.start(do("claim", "./lock", "./tmp", "mine"), shellStep("exec sleep 3600 3> held").fails("aborted"))
		<-opened
		check(p.T, call.cmd.Process.Signal(syscall.SIGHUP))
		call.replies()
		waitForEnd()
		p.requireOutput("echo *", "held")
	})
}

func TestAbortEndsAWait(t *testing.T) {
	for _, wait := range []step{do("sleep", "3600000"), do("input", "9"), do("poll")} {
		t.Run(wait.primitive[0], func(t *testing.T) {
			onBothHosts(t, "", func(p *probe) {
				silent, writer, err := os.Pipe()
				check(p.T, err)
				defer silent.Close()
				defer writer.Close()
				p.stdin = silent
				call := p.start(do("claim", "./lock", "./tmp", "mine"), do("progress", "waiting\n"), wait.fails("aborted"))
				if line, err := call.stderr.ReadString('\n'); line != "waiting\n" {
					p.Fatalf("progress is %q: %v", line, err)
				}
				// Either order must pass; the pause makes the harder one likely.
				time.Sleep(100 * time.Millisecond)
				check(p.T, call.cmd.Process.Signal(syscall.SIGINT))
				call.replies()
				p.requireOutput("ls", "")
			})
		})
	}
}
