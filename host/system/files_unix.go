//go:build unix

package system

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

var platformErrorKinds []kindOfCause

func identify(_ string, info fs.FileInfo) (inode string, mine bool, err error) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return "", false, errors.ErrUnsupported
	}
	return strconv.FormatUint(stat.Ino, 10), int(stat.Uid) == os.Geteuid(), nil
}

// renameFile avoids os.Rename, which reports any directory at to as "exists".
func renameFile(from, to string) error {
	if err := syscall.Rename(from, to); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

func removeFile(path string) error { return os.Remove(path) }

func flushDirectory(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	err = dir.Sync()
	// Some network and shared-folder file systems cannot flush a directory.
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
