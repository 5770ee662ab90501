package system

import (
	"errors"
	"io/fs"
	"os/exec"
	"slices"
	"syscall"
)

var (
	errAborted    = errors.New("the call was aborted")
	errNotRegular = errors.New("not a regular file")
	errTooLarge   = errors.New("larger than the limit")
)

type kindOfCause struct {
	cause error
	kind  string
}

// The broad fs errors come last: fs.ErrExist also matches ENOTEMPTY.
var errorKinds = slices.Concat(platformErrorKinds, []kindOfCause{
	{errAborted, "aborted"},
	{errNotRegular, "not-regular"},
	{errTooLarge, "too-large"},
	{exec.ErrNotFound, "not-found"},
	{syscall.EROFS, "read-only"},
	{syscall.ENOSPC, "no-space"},
	{syscall.EDQUOT, "no-space"},
	{syscall.EISDIR, "is-directory"},
	{syscall.ENOTDIR, "not-directory"},
	{syscall.ENOTEMPTY, "not-empty"},
	{syscall.ENAMETOOLONG, "name-too-long"},
	{fs.ErrNotExist, "not-found"},
	{fs.ErrExist, "exists"},
	{fs.ErrPermission, "denied"},
})

func errorKind(err error) string {
	for _, known := range errorKinds {
		if errors.Is(err, known.cause) {
			return known.kind
		}
	}
	return "io"
}
