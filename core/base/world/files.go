package world

import (
	"sort"
	"strconv"
	"time"
)

// Entry is a name in a directory.
type Entry struct {
	Name string
	Kind string // file, dir, link or other
}

// Info describes a file, following links. The zero value is "nothing there".
type Info struct {
	Kind     string // file, dir or other
	Size     int
	Modified time.Time
	Inode    string
	Mine     bool
	// Executable is never set by a host that does not report it.
	Executable bool
}

// Exists reports whether anything is at the path.
func (i Info) Exists() bool { return i.Kind != "" }

// IsDir reports whether the path is a directory.
func (i Info) IsDir() bool { return i.Kind == "dir" }

// IsFile reports whether the path is a regular file.
func (i Info) IsFile() bool { return i.Kind == "file" }

// Mode is the permissions of something new.
type Mode int

// Shared modes leave the choice to the umask.
const (
	SharedFile  Mode = 0o666
	SharedDir   Mode = 0o777
	PrivateFile Mode = 0o600
	PrivateDir  Mode = 0o700
	// PrivateProgram is a private file that can be run.
	PrivateProgram Mode = 0o700
)

// Read returns a regular file of at most limit bytes.
func (w *World) Read(path string, limit int) (string, error) {
	return w.one("read", path, strconv.Itoa(limit))
}

// List returns a directory's entries by name; a missing directory has none.
func (w *World) List(dir string) ([]Entry, error) {
	results, err := w.call("list", dir)
	if Absent(err) {
		return nil, nil
	}
	entries := make([]Entry, len(results)/2)
	for i := range entries {
		entries[i] = Entry{Name: results[2*i], Kind: results[2*i+1]}
	}
	sort.Slice(entries, func(a, b int) bool { return entries[a].Name < entries[b].Name })
	return entries, err
}

// Stat describes a path. That nothing is there is not an error.
func (w *World) Stat(path string) (Info, error) {
	results, err := w.call("stat", path)
	if Absent(err) {
		return Info{}, nil
	}
	if err != nil {
		return Info{}, err
	}
	modified := time.UnixMilli(int64(number(results[2])))
	executable := len(results) > 5 && results[5] != ""
	return Info{results[0], number(results[1]), modified, results[3], results[4] != "", executable}, nil
}

// Resolve follows every symbolic link in a path.
func (w *World) Resolve(path string) (string, error) {
	resolved, err := w.one("resolve", path)
	return w.Abs(resolved), err
}

// MakeDir creates a directory and its missing parents.
func (w *World) MakeDir(path string, mode Mode) error {
	return w.change("mkdir", path, strconv.Itoa(int(mode)))
}

// Replace writes content to temporary and renames that over path.
func (w *World) Replace(path, temporary, content string, mode Mode, durable bool) error {
	return w.change("replace", path, temporary, content, strconv.Itoa(int(mode)), flag(durable))
}

// Claim publishes content at path, unless the name is taken.
func (w *World) Claim(path, temporary, content string) error {
	return w.change("claim", path, temporary, content)
}

// Release gives a claim up. The host tries again when the call ends.
func (w *World) Release(path string) {
	w.host("release", path)
}

// Remove deletes a file or an empty directory, if it is there.
func (w *World) Remove(path string) error {
	if err := w.change("remove", path); !Absent(err) {
		return err
	}
	return nil
}

// Move renames a file, link or directory, unless the new name is taken. It needs CanMove.
func (w *World) Move(from, to string) error { return w.change("move", from, to) }

func (w *World) change(fields ...string) error {
	if !w.MayWrite {
		return &Error{Kind: Denied, Action: fields[0], Path: fields[1]}
	}
	_, err := w.call(fields...)
	return err
}
