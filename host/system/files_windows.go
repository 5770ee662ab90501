package system

import (
	"io/fs"
	"os"
	"strconv"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sys/windows"
)

var platformErrorKinds = []kindOfCause{
	// Go's ENOTDIR is this code, which Windows gives for a missing parent.
	{windows.ERROR_PATH_NOT_FOUND, "not-found"},
	{windows.ERROR_DIRECTORY, "not-directory"},
	{windows.ERROR_DIR_NOT_EMPTY, "not-empty"},
	{windows.ERROR_WRITE_PROTECT, "read-only"},
	{windows.ERROR_DISK_FULL, "no-space"},
	{windows.ERROR_HANDLE_DISK_FULL, "no-space"},
	{windows.ERROR_DISK_QUOTA_EXCEEDED, "no-space"},
	{windows.ERROR_FILENAME_EXCED_RANGE, "name-too-long"},
}

func identify(path string, _ fs.FileInfo) (inode string, mine bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer func() { _ = file.Close() }()
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info)
	return strconv.FormatUint(uint64(info.FileIndexHigh)<<32|uint64(info.FileIndexLow), 10), true, err
}

// renameFile tries for two seconds: Windows refuses while an editor, a scanner or another call reads the file.
func renameFile(from, to string) error { return robustio.Rename(from, to) }

// removeFile waits for readers in the same way.
func removeFile(path string) error {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return os.Remove(path)
	}
	return robustio.RemoveAll(path)
}

// flushDirectory does nothing: Windows cannot flush a directory opened for reading.
func flushDirectory(string) error { return nil }
