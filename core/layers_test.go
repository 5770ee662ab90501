package core_test

import (
	"go/build"
	"os"
	"slices"
	"strings"
	"testing"
)

// A package imports only those before it.
var order = strings.Fields(`
	world jsondoc diag
	markdown git store template
	plan execlog journal review closeout delegate reconcile scaffold adapter guide brand
	schedule layout
	state
	gate
	workflow lifecycle delivery packet next status check guard project doctor hook
	cli
`)

func TestImportsRunOneWayAndNeverReachTheSystem(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		position := slices.Index(order, entry.Name())
		if position < 0 {
			t.Errorf("core/%s has no place in the order", entry.Name())
			continue
		}
		pkg, err := build.ImportDir(entry.Name(), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range pkg.Imports {
			name, inCore := strings.CutPrefix(imported, "pocketto/core/")
			root, _, _ := strings.Cut(imported, "/")
			if inCore && !slices.Contains(order[:position], name) ||
				!inCore && (slices.Contains([]string{"pocketto", "os", "net", "syscall"}, root) || imported == "path/filepath") {
				t.Errorf("core/%s imports %s", entry.Name(), imported)
			}
		}
	}
}
