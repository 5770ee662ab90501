//go:build unix

package system

import (
	"io/fs"
	"syscall"
	"testing"
)

// The conformance tests provoke the other kinds; these need a special disk.
func TestDiskErrorKinds(t *testing.T) {
	for cause, want := range map[syscall.Errno]string{
		syscall.EROFS: "read-only", syscall.ENOSPC: "no-space", syscall.EDQUOT: "no-space", syscall.EPERM: "denied",
	} {
		if got := errorKind(&fs.PathError{Op: "write", Path: "/file", Err: cause}); got != want {
			t.Errorf("%v is %s, want %s", cause, got, want)
		}
	}
}
