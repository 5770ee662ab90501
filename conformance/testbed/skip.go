package testbed

import (
	"os/exec"
	"runtime"
	"testing"
)

// OtherSystem begins the reason of the one skip that no installation mends.
const OtherSystem = "runs only on "

// Need skips a test unless the program is on PATH. Add the program to .ci/run too.
func Need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s", program)
	}
}

// OnlyOn skips a test on any other operating system.
func OnlyOn(t *testing.T, system string) {
	t.Helper()
	if runtime.GOOS != system {
		t.Skip(OtherSystem + system)
	}
}

// Long leaves out of -short a test that builds a program, compiles a module or is slow.
func Long(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too long for -short")
	}
}
