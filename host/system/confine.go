package system

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxConfinedRead keeps a guest from filling the host's memory through a large limit.
const maxConfinedRead = 64 << 20

var (
	errOutsideRoot = fmt.Errorf("outside the sandbox: %w", fs.ErrPermission)
	errConfined    = fmt.Errorf("not allowed in the sandbox: %w", fs.ErrPermission)
)

// confinedPrimitives are all that a call with a root may use.
var confinedPrimitives = []string{"read", "list", "stat", "resolve", "now", "sleep", "progress", "finish"}

// files is what the reading primitives see.
type files interface {
	Stat(path string) (fs.FileInfo, error)
	OpenFile(path string, flag int, mode fs.FileMode) (*os.File, error)
}

type allFiles struct{}

func (allFiles) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

func (allFiles) OpenFile(path string, flag int, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag, mode)
}

// confinedFiles takes absolute paths, and serves those that stay below a root.
type confinedFiles struct{ root *os.Root }

func (f confinedFiles) Stat(path string) (fs.FileInfo, error) {
	return below(f.root, path, f.root.Stat)
}

func (f confinedFiles) OpenFile(path string, flag int, mode fs.FileMode) (*os.File, error) {
	return below(f.root, path, func(name string) (*os.File, error) { return f.root.OpenFile(name, flag, mode) })
}

// below only takes the root's name off the path. Links and ".." are left to os.Root.
func below[T any](root *os.Root, path string, use func(name string) (T, error)) (result T, err error) {
	prefix := strings.TrimSuffix(filepath.ToSlash(root.Name()), "/")
	rest, found := strings.CutPrefix(path, prefix)
	if !found || rest != "" && rest[0] != '/' {
		return result, errOutsideRoot
	}
	if result, err = use("." + rest); err != nil {
		// Package os does not export this error, so provoke one to compare with.
		if _, escape := root.Stat(".."); errors.Is(err, errors.Unwrap(escape)) {
			err = errOutsideRoot
		}
	}
	return result, err
}
