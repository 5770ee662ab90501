package conformance

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"pocketto/conformance/testbed"
)

// root is the project's root.
var root string

func TestMain(m *testing.M) {
	var err error
	if root, err = filepath.Abs(".."); err != nil {
		log.Fatal(err)
	}
	testbed.Main(m, testbed.Settings{})
}

// built is the place of something that is built once for all tests.
func built(name string) string { return filepath.Join(os.TempDir(), "built", name) }

// once returns a function that runs the commands the first time it is called.
func once(commands func() [][]string) func(*testing.T) {
	run := sync.OnceValue(func() error {
		noteSources()
		if err := os.MkdirAll(built("."), 0o700); err != nil {
			return err
		}
		for _, argv := range commands() {
			cmd := exec.Command(argv[0], argv[1:]...)
			cmd.Dir, cmd.Env = root, append(os.Environ(), testbed.CacheSetting(), "GOFLAGS=-buildvcs=false")
			if output, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("%q: %w\n%s", argv, err, output)
			}
		}
		return nil
	})
	return func(t *testing.T) {
		t.Helper()
		testbed.Long(t)
		if err := run(); err != nil {
			t.Fatal(err)
		}
	}
}

// noteSources looks at the files that only child processes read, since go test
// would otherwise reuse a cached result after they change.
func noteSources() {
	for _, dir := range []string{"host", "wasm", "pi-extension", "testdata/probe", "conformance/runmodule"} {
		_ = filepath.WalkDir(filepath.Join(root, dir), func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// realTempDir resolves links, as the hosts do for the working directory.
func realTempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	return dir
}
