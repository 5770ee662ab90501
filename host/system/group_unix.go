//go:build unix

package system

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// group is a started program and, if it leads a process group, its descendants.
type group struct {
	process *os.Process
	leads   bool
}

func startGroup(cmd *exec.Cmd, own bool) (*group, error) {
	// A session, not only a group: in the background of our terminal, a program
	// that prompted would be suspended until its timeout.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: own}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &group{process: cmd.Process, leads: own}, nil
}

func (g *group) end() {
	deadline := time.Now().Add(grace)
	for left := g.signal(syscall.SIGTERM); left; left = g.signal(0) {
		if time.Now().After(deadline) {
			g.signal(syscall.SIGKILL)
			return
		}
		time.Sleep(grace / 100)
	}
}

// signal reports whether any process was there to receive it.
func (g *group) signal(signal syscall.Signal) bool {
	if g.leads {
		return syscall.Kill(-g.process.Pid, signal) == nil
	}
	return g.process.Signal(signal) == nil
}

func (*group) close() {}

func processExists(pid int) bool {
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
