package core_test

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A package's first folder is its layer. It imports only from that layer and those before it.
var layers = []string{"base", "format", "model", "rules", "events", "command", "setup", "agent", "api", "front"}

// These hold plain values and functions of them. They are given no way to the world.
var pure = []string{"format/", "model/history", "model/snapshot", "rules/"}

func layerOf(name string) int {
	first, _, _ := strings.Cut(name, "/")
	return slices.Index(layers, first)
}

func isPure(name string) bool {
	return slices.ContainsFunc(pure, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func eachPackage(t *testing.T, visit func(name string, pkg *build.Package)) {
	t.Helper()
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		pkg, err := build.ImportDir(dir, 0)
		if len(pkg.GoFiles) == 0 {
			return nil
		}
		visit(filepath.ToSlash(dir), pkg)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsRunOneWayAndNeverReachTheSystem(t *testing.T) {
	eachPackage(t, func(name string, pkg *build.Package) {
		if layerOf(name) < 0 {
			t.Errorf("core/%s is in no layer", name)
		}
		for _, imported := range pkg.Imports {
			other, inCore := strings.CutPrefix(imported, "pocketto/core/")
			root, _, _ := strings.Cut(imported, "/")
			reachesOut := slices.Contains([]string{"pocketto", "os", "net", "syscall"}, root) || imported == "path/filepath"
			if inCore && layerOf(other) > layerOf(name) || !inCore && reachesOut {
				t.Errorf("core/%s imports %s", name, imported)
			}
		}
	})
}

func TestRulesAndTheirValuesCannotTouchTheWorld(t *testing.T) {
	handle := regexp.MustCompile(`\b(world\.(World|Host)|store\.(Folder|Keep)|git\.Repo)\b`)
	eachPackage(t, func(name string, pkg *build.Package) {
		if !isPure(name) {
			return
		}
		for _, imported := range pkg.Imports {
			other := strings.TrimPrefix(imported, "pocketto/core/")
			if strings.HasPrefix(other, "model/") && !isPure(other) {
				t.Errorf("core/%s imports %s, which reads", name, imported)
			}
		}
		for _, file := range pkg.GoFiles {
			source, err := os.ReadFile(filepath.Join(name, file))
			if err != nil {
				t.Fatal(err)
			}
			if found := handle.Find(source); found != nil {
				t.Errorf("core/%s/%s takes a %s", name, file, found)
			}
		}
	})
}
