// Stage copies one role of surfaces.json into a folder, and fails if the role
// holds anything that it must not. An Enterprise role is laid over its Core.
//
// Usage, from the project's root:
//
//	go run ./wasm/stage [-binary] ROLE DIR
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// role is one release. Its paths are files, or folders that end in a slash.
type role struct {
	Kind                         string
	Requires, Includes, Excludes []string
	ForbiddenPaths               []string `json:"forbidden_paths"`
	ForbiddenContent             []string `json:"forbidden_content"`
}

type file struct {
	content []byte
	mode    fs.FileMode
}

func main() {
	binary := flag.Bool("binary", false, "also build the role's Go binary, as bin/pocketto")
	flag.Parse()
	if flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./wasm/stage [-binary] ROLE DIR")
		os.Exit(2)
	}
	if err := stage(".", flag.Arg(0), flag.Arg(1), *binary); err != nil {
		fmt.Fprintln(os.Stderr, "stage:", err)
		os.Exit(1)
	}
}

func readRoles(root string) (map[string]role, error) {
	content, err := os.ReadFile(filepath.Join(root, "surfaces.json"))
	if err != nil {
		return nil, err
	}
	var manifest struct{ Roles map[string]role }
	err = json.Unmarshal(content, &manifest)
	return manifest.Roles, err
}

func stage(root, name, output string, binary bool) error {
	roles, err := readRoles(root)
	if err != nil {
		return err
	}
	r, known := roles[name]
	if !known {
		return fmt.Errorf("%q is not a role; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(roles)), ", "))
	}
	if entries, _ := os.ReadDir(output); len(entries) > 0 && len(r.Requires) == 0 {
		return fmt.Errorf("%s is not empty, and what it holds would ship with %s", output, name)
	}
	files, err := r.gather(os.DirFS(root))
	if err == nil && binary {
		files["bin/pocketto"], err = r.buildBinary(root)
	}
	if err == nil {
		err = r.check(files)
	}
	if err != nil {
		return err
	}
	for path, f := range files {
		target := filepath.Join(output, path)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, f.content, f.mode))
	}
	return err
}

func covers(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return path == pattern || strings.HasSuffix(pattern, "/") && strings.HasPrefix(path, pattern)
	})
}

func (r role) gather(project fs.FS) (map[string]file, error) {
	files := map[string]file{}
	for _, include := range r.Includes {
		err := fs.WalkDir(project, strings.TrimSuffix(include, "/"), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || covers(r.Excludes, path) {
				return err
			}
			info, err := fs.Stat(project, path)
			if err != nil {
				return err
			}
			content, err := fs.ReadFile(project, path)
			files[path] = file{content, info.Mode().Perm()}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// buildBinary passes the role's kind as a build tag: "core" leaves the second module out.
func (r role) buildBinary(root string) (file, error) {
	dir, err := os.MkdirTemp("", "pocketto-stage-")
	if err != nil {
		return file{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program := filepath.Join(dir, "pocketto")
	command := exec.Command("go", "build", "-tags", r.Kind, "-o", program, "./host/cmd/pocketto")
	command.Dir, command.Stderr = root, os.Stderr
	if err := command.Run(); err != nil {
		return file{}, err
	}
	content, err := os.ReadFile(program)
	return file{content, 0o755}, err
}

func (r role) check(files map[string]file) (err error) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if covers(r.ForbiddenPaths, path) {
			err = errors.Join(err, fmt.Errorf("%s does not belong in this role", path))
		}
		for _, text := range r.ForbiddenContent {
			if bytes.Contains(files[path].content, []byte(text)) {
				err = errors.Join(err, fmt.Errorf("%s holds %q, which does not belong in this role", path, text))
			}
		}
	}
	return err
}
