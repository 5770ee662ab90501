package conformance

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// tree describes each path below a directory. Directories end in a slash, and
// a git directory is described by its refs alone.
type tree map[string]string

func readTree(top string) (tree, error) {
	files := tree{}
	return files, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, top)
		if err == nil && entry.IsDir() && isGitDirectory(path) {
			files[name] = refs(path)
			return fs.SkipDir
		}
		if err == nil {
			if entry.IsDir() {
				name += "/"
			}
			files[name], err = describe(path)
		}
		if errors.Is(err, fs.ErrPermission) {
			files[name] += "unreadable"
			return nil
		}
		return err
	})
}

func describe(path string) (string, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	var content string
	switch {
	case info.Mode().IsRegular():
		var bytes []byte
		bytes, err = os.ReadFile(path)
		content = string(bytes)
	case info.Mode()&fs.ModeSymlink != 0:
		content, err = os.Readlink(path)
	}
	return info.Mode().String() + "\n" + content, err
}

// isGitDirectory also recognises bare repositories.
func isGitDirectory(dir string) bool {
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return true
}

// refs includes git's complaint about a repository that a script has broken.
func refs(gitDir string) string {
	cmd := exec.Command("git", "--git-dir", gitDir, "for-each-ref")
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	listed, listErr := cmd.CombinedOutput()
	head, headErr := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	return fmt.Sprintf("%s%s%v", head, listed, errors.Join(listErr, headErr))
}

func (t tree) withoutDirectories() tree {
	maps.DeleteFunc(t, func(name, _ string) bool { return strings.HasSuffix(name, "/") })
	return t
}

// String puts the path on every line, so that a diff says where it is.
func (t tree) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t)) {
		for line := range strings.Lines(t[name]) {
			fmt.Fprintf(&text, "%s: %q\n", name, line)
		}
	}
	return text.String()
}

// removeTree also removes directories that a script made read-only.
func removeTree(top string) error {
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(top)
}
