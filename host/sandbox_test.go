//go:build unix

package host_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"pocketto/host"
)

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	check(t, err)
	return string(output)
}

func TestSandboxConfines(t *testing.T) {
	outer, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	shell(t, outer, `mkdir -p project/docs project2; printf secret | tee secret > project2/secret; cd project
		printf plan > docs/plan; ln -s docs/plan inside; mkfifo pipe; truncate -s 65M huge
		ln -s ../secret relative; ln -s "$PWD/../secret" absolute; ln -s .. up; ln -s ../missing dangling`)
	const listing = "ls -lR ."
	before, project := shell(t, outer, listing), outer+"/project"
	core := open(t, host.Options{Module: probe(t), CacheDir: project + "/.cache", Sandbox: &host.Sandbox{MemoryLimit: 256 << 20}})
	expect := func(primitive, want string) {
		t.Helper()
		args := strings.Fields(primitive)
		for i := range args {
			args[i] = strings.Replace(args[i], "@", project, 1)
		}
		result, err := core.Run(t.Context(), host.Request{Args: args, Dir: project, Env: []string{"V=secret"}, Input: strings.NewReader("secret")})
		if err != nil || !strings.HasPrefix(result.Stdout, want) {
			t.Errorf("%s gave %q, %v; want %s", primitive, result.Stdout, err, want)
		}
	}

	for primitive, want := range map[string]string{
		"read @/docs/plan 9": `"" "plan"`, "read @/inside 9": `"" "plan"`, "read @/docs/../inside 9": `"" "plan"`,
		"list @/docs": `"" "plan" "file"`, "stat @": `"" "dir"`, "resolve @/inside": `"" "` + project + `/docs/plan"`,
		"read @/missing 9": `"not-found"`, "read @/pipe 9": `"not-regular"`, "list @/pipe": `"not-directory"`,
		"read @/pipe/plan 9": `"not-directory"`, "read @/huge 999999999": `"too-large"`,
	} {
		expect(primitive, want)
	}
	for _, path := range []string{
		"@/..", "@/../secret", "@/docs/../../secret", "@/../project/inside", outer + "/secret", outer + "/missing", "/", "@2/secret", "../secret",
		"@/relative", "@/absolute", "@/up", "@/up/secret", "@/dangling",
	} {
		for _, primitive := range []string{"read", "list", "stat", "resolve"} {
			expect(primitive+" "+path+" 9", `"denied"`)
		}
	}
	for _, primitive := range []string{
		"mkdir @/new 511", "replace @/docs/plan @/tmp x 420 1", "claim @/lock @/tmp x", "remove @/inside",
		"run @ x 1000 9 1 0 touch ran", "env V", "input 9", "alive 1",
	} {
		expect(primitive, `"denied"`)
	}

	var trap *host.TrapError
	if _, err := core.Run(t.Context(), host.Request{Args: []string{"grow"}, Dir: project}); !errors.As(err, &trap) || !strings.Contains(trap.Cause, "out of memory") {
		t.Errorf("exhausting memory gave %v", err)
	}
	if _, err := os.Stat(project + "/.cache"); err == nil || shell(t, outer, listing) != before {
		t.Error("the files changed")
	}
}

// greedyModule declares no maximum. It grows its memory by 128 MB, and sends 65 MB of it.
const greedyModule = "\x00asm\x01\x00\x00\x00" +
	"\x01\x0b\x02\x60\x02\x7f\x7f\x01\x7f\x60\x01\x7f\x00" + // types: (i32, i32) i32 and (i32)
	"\x02\x11\x01\x08pocketto\x04send\x00\x00" + // imports
	"\x03\x02\x01\x01" + // functions
	"\x05\x03\x01\x00\x01" + // one page of memory
	"\x07\x07\x01\x03run\x00\x01" + // exports
	"\x0a\x14\x01\x12\x00\x41\x80\x10\x40\x00\x1a\x41\x00\x41\x80\x80\xc0\x20\x10\x00\x1a\x0b" // code

func TestSandboxLimitsMemoryItself(t *testing.T) {
	for limit, want := range map[uint32]string{1 << 20: "outside the module's memory", 256 << 20: "larger than the sandbox allows"} {
		core := open(t, host.Options{Module: []byte(greedyModule), Sandbox: &host.Sandbox{MemoryLimit: limit}})
		if _, err := core.Run(t.Context(), host.Request{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %d bytes: got %v, want %q", limit, err, want)
		}
	}
}

// recursiveModule has no loop. Its run(n) calls run(n-1) twice, and n is the request's size.
const recursiveModule = "\x00asm\x01\x00\x00\x00" +
	"\x01\x05\x01\x60\x01\x7f\x00" + // types: (i32)
	"\x03\x02\x01\x00" + // functions
	"\x07\x07\x01\x03run\x00\x00" + // exports
	"\x0a\x17\x01\x15\x00\x20\x00\x04\x40" + // code: if n
	"\x20\x00\x41\x01\x6b\x10\x00\x20\x00\x41\x01\x6b\x10\x00\x0b\x0b"

func TestSandboxStopsRecursion(t *testing.T) {
	core := open(t, host.Options{Module: []byte(recursiveModule), Sandbox: &host.Sandbox{TimeLimit: 100 * time.Millisecond}})
	if _, err := core.Run(t.Context(), host.Request{}); !errors.Is(err, host.ErrTimeLimit) {
		t.Errorf("got %v", err)
	}
}

func TestSandboxStopsInTime(t *testing.T) {
	core := open(t, host.Options{Module: probe(t), Sandbox: &host.Sandbox{TimeLimit: 500 * time.Millisecond}})
	// A collection waits for every goroutine, so one that a guest never lets go of would hang the process.
	go func() {
		for t.Context().Err() == nil {
			runtime.GC()
		}
	}()
	for _, args := range []string{"loop", "doze", "sleep 3600000"} {
		if _, err := core.Run(t.Context(), host.Request{Args: strings.Fields(args)}); !errors.Is(err, host.ErrTimeLimit) {
			t.Errorf("%s gave %v", args, err)
		}
	}
}
