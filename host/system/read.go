package system

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

func (c *Call) read(args arguments) ([]string, error) {
	limit := args.number(1)
	if c.options.Root != nil {
		limit = min(limit, maxConfinedRead)
	}
	content, err := c.readFile(args[0], limit)
	return []string{content}, err
}

func (c *Call) readFile(path string, limit int64) (string, error) {
	// Looking first keeps us from opening a device or waking a pipe's writer.
	if err := requireRegular(c.files.Stat(path)); err != nil {
		return "", err
	}
	file, err := c.files.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if err := requireRegular(file.Stat()); err != nil {
		return "", err
	}
	return readAtMost(file, limit)
}

func requireRegular(info fs.FileInfo, err error) error {
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return syscall.EISDIR
	case !info.Mode().IsRegular():
		return errNotRegular
	}
	return nil
}

func readAtMost(source io.Reader, limit int64) (string, error) {
	var content strings.Builder
	size, err := io.Copy(&content, io.LimitReader(source, limit+1))
	if size > limit {
		return "", errTooLarge
	}
	return content.String(), err
}

func (c *Call) list(args arguments) ([]string, error) {
	if info, err := c.files.Stat(args[0]); err != nil || !info.IsDir() {
		return nil, cmp.Or[error](err, syscall.ENOTDIR)
	}
	dir, err := c.files.OpenFile(args[0], os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	entries, err := dir.ReadDir(-1)
	results := make([]string, 0, 2*len(entries))
	for _, entry := range entries {
		results = append(results, entry.Name(), fileKind(entry.Type()))
	}
	return results, err
}

func (c *Call) stat(args arguments) ([]string, error) {
	info, err := c.files.Stat(args[0])
	if err != nil {
		return nil, err
	}
	inode, mine, err := identify(args[0], info)
	modified, executable := number(info.ModTime().UnixMilli()), info.Mode().IsRegular() && info.Mode()&0o100 != 0
	return []string{fileKind(info.Mode()), number(info.Size()), modified, inode, flag(mine), flag(executable)}, err
}

func (c *Call) resolve(args arguments) ([]string, error) {
	// In a sandbox, this refuses a path that leaves the root on its way.
	if _, err := c.files.Stat(args[0]); err != nil {
		return nil, err
	}
	path, err := filepath.EvalSymlinks(args[0])
	return []string{filepath.ToSlash(path)}, err
}

func fileKind(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return "file"
	case mode.IsDir():
		return "dir"
	case mode&fs.ModeSymlink != 0:
		return "link"
	}
	return "other"
}
