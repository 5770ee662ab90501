package core_test

import (
	"go/build"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A package imports only those before it.
var order = strings.Fields(`
	world jsondoc diag
	base markdown git store template
	plan execlog journal review closeout delegate reconcile scaffold adapter guide brand
	schedule layout
	state
	gate
	workflow lifecycle delivery packet next status check guard project doctor hook
	cli
`)

func TestImportsRunOneWayAndNeverReachTheSystem(t *testing.T) {
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		pkg, err := build.ImportDir(dir, 0)
		if len(pkg.GoFiles) == 0 {
			return nil
		}
		position := place(filepath.ToSlash(dir))
		if position < 0 {
			t.Errorf("core/%s has no place in the order", dir)
		}
		for _, imported := range pkg.Imports {
			name, inCore := strings.CutPrefix(imported, "pocketto/core/")
			root, _, _ := strings.Cut(imported, "/")
			reachesOut := slices.Contains([]string{"pocketto", "os", "net", "syscall"}, root) || imported == "path/filepath"
			if inCore && place(name) > position || !inCore && reachesOut {
				t.Errorf("core/%s imports %s", dir, imported)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// place is the position of a package, or else of the folder that holds it.
func place(name string) int {
	if position := slices.Index(order, name); position >= 0 {
		return position
	}
	return slices.Index(order, path.Dir(name))
}
