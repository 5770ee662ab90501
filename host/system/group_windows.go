package system

import (
	"errors"
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

// group is a started program and, through a job object, its descendants.
type group struct {
	process *os.Process
	job     windows.Handle
}

// startGroup always makes a job, as git.exe is itself a launcher on Windows.
func startGroup(cmd *exec.Cmd, _ bool) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	// This fails for a program that has already exited, which needs no ending.
	_ = cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return &group{process: cmd.Process, job: job}, nil
}

// end gives no warning first, since Windows has no SIGTERM.
func (g *group) end() {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = g.process.Kill()
}

func (g *group) close() { _ = windows.CloseHandle(g.job) }

func processExists(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return !errors.Is(err, windows.ERROR_INVALID_PARAMETER)
	}
	defer func() { _ = windows.CloseHandle(process) }()
	event, err := windows.WaitForSingleObject(process, 0)
	return err != nil || event != windows.WAIT_OBJECT_0
}
