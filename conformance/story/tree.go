package story

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// File is an entry of a Tree.
type File struct {
	Mode    fs.FileMode
	Content string
}

// Tree is everything below a folder, by relative path.
type Tree map[string]File

// ReadTree copies a folder into memory, leaving out links and pipes.
func ReadTree(t *testing.T, dir string) Tree {
	t.Helper()
	tree := Tree{}
	Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir || !entry.IsDir() && !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content []byte
		if !entry.IsDir() {
			content, err = os.ReadFile(path)
		}
		tree[filepath.ToSlash(path[len(dir)+1:])] = File{info.Mode(), string(content)}
		return err
	}))
	return tree
}

// Restore turns a folder that holds current into the tree.
func (tree Tree) Restore(t *testing.T, dir string, current Tree) {
	t.Helper()
	for name, file := range current {
		if tree[name] != file {
			Check(t, os.RemoveAll(filepath.Join(dir, name)))
		}
	}
	changed := maps.Clone(tree)
	maps.DeleteFunc(changed, func(name string, file File) bool { return current[name] == file })
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		if file := tree[name]; file.Mode.IsDir() {
			Check(t, os.MkdirAll(filepath.Join(dir, name), file.Mode.Perm()))
		} else {
			Check(t, os.WriteFile(filepath.Join(dir, name), []byte(file.Content), file.Mode.Perm()))
		}
	}
}

// Differences names the files that are not the same in both trees.
func (tree Tree) Differences(other Tree) string {
	both := maps.Clone(tree)
	maps.Copy(both, other)
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool {
		return tree[name] == other[name] || both[name].Mode.IsDir()
	}), ", ")
}

// Check ends the test on an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
