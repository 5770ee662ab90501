package system

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

func (*Call) mkdir(args arguments) ([]string, error) {
	err := os.MkdirAll(args[0], fs.FileMode(args.number(1)).Perm())
	if errors.Is(err, syscall.ENOTDIR) {
		// MkdirAll blames a parent even when the name itself is taken.
		if _, statErr := os.Lstat(args[0]); statErr == nil {
			err = &fs.PathError{Op: "mkdir", Path: args[0], Err: fs.ErrExist}
		}
	}
	return nil, err
}

func (*Call) remove(args arguments) ([]string, error) { return nil, removeFile(args[0]) }

func (*Call) move(args arguments) ([]string, error) {
	from, to := args[0], args[1]
	if _, err := os.Lstat(to); err == nil {
		return nil, &fs.PathError{Op: "move", Path: to, Err: fs.ErrExist}
	}
	return nil, renameFile(from, to)
}

func (*Call) replace(args arguments) ([]string, error) {
	path := args[0]
	temporary := newFile{path: args[1], content: args[2], mode: fs.FileMode(args.number(3)).Perm(), durable: args.flag(4)}
	if old, err := os.Lstat(path); err == nil && old.Mode().IsRegular() {
		temporary.mode, temporary.ignoreUmask = old.Mode().Perm(), true
	}
	if err := temporary.create(); err != nil {
		return nil, err
	}
	if err := renameFile(temporary.path, path); err != nil {
		_ = os.Remove(temporary.path)
		return nil, err
	}
	if temporary.durable {
		return nil, flushDirectory(filepath.Dir(path))
	}
	return nil, nil
}

func (c *Call) claim(args arguments) ([]string, error) {
	path := args[0]
	temporary := newFile{path: args[1], content: args[2], mode: 0o600, durable: true}
	if err := temporary.create(); err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(temporary.path) }()
	if err := os.Link(temporary.path, path); err != nil {
		return nil, err
	}
	c.claims[path] = temporary.content
	return nil, nil
}

// noLongerOurs are the failures which show that a claim is gone or replaced.
var noLongerOurs = []string{"not-found", "too-large", "is-directory", "not-regular"}

func (c *Call) release(args arguments) ([]string, error) {
	path := args[0]
	ours, claimed := c.claims[path]
	if !claimed {
		return nil, nil
	}
	current, err := c.readFile(path, int64(len(ours)))
	if err == nil && current == ours {
		err = removeFile(path)
	}
	if err != nil && !slices.Contains(noLongerOurs, errorKind(err)) {
		return nil, err
	}
	delete(c.claims, path)
	return nil, nil
}

type newFile struct {
	path, content string
	mode          fs.FileMode
	ignoreUmask   bool
	durable       bool
}

// create writes the file whole or not at all. It never touches an existing one.
func (f newFile) create() error {
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(f.content)
	if err == nil && f.ignoreUmask {
		err = file.Chmod(f.mode)
	}
	if err == nil && f.durable {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(f.path)
	}
	return err
}
