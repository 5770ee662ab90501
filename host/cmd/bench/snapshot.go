//go:build unix

package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// snapshot holds a project's files, so that every run of a command starts from the same state.
type snapshot struct {
	root    string
	folders map[string]bool
	files   map[string][]byte
}

func takeSnapshot(root string) snapshot {
	s := snapshot{root: root, folders: map[string]bool{}, files: map[string][]byte{}}
	check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			s.folders[path] = true
		} else if err == nil {
			s.files[path], err = os.ReadFile(path)
		}
		return err
	}))
	return s
}

// restore leaves alone what has not changed, since git would read a rewritten file again.
func (s snapshot) restore() {
	now := takeSnapshot(s.root)
	for path, content := range now.files {
		if old, kept := s.files[path]; !kept || !bytes.Equal(old, content) {
			check(os.Remove(path))
			delete(now.files, path)
		}
	}
	for path := range now.folders {
		if !s.folders[path] {
			check(os.RemoveAll(path))
		}
	}
	for path := range s.folders {
		check(os.MkdirAll(path, 0o755))
	}
	for path, content := range s.files {
		if _, intact := now.files[path]; !intact {
			check(os.WriteFile(path, content, 0o644))
		}
	}
}
