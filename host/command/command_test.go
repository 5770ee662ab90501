package command

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pocketto/conformance/testbed"
	"pocketto/wasm"
)

func TestFirstRunFillsTheCacheInSilence(t *testing.T) {
	testbed.Long(t)
	cache := t.TempDir()
	t.Setenv("POCKETTO_CACHE_DIR", cache)
	var stdout, stderr strings.Builder
	status := Run(wasm.Core, []string{"pocketto", "no-such-command"}, nil, &stdout, &stderr)
	if status != 1 || stdout.Len() != 0 || !strings.HasPrefix(stderr.String(), "Error: ") {
		t.Errorf("exit status %d, stdout %q, stderr %q", status, &stdout, &stderr)
	}
	if entries, err := os.ReadDir(cache); len(entries) == 0 {
		t.Errorf("the cache is empty (%v)", err)
	}
}

func TestProgramPathKeepsLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip(testbed.OtherSystem + "Unix, where symbolic links need no privilege")
	}
	dir := t.TempDir()
	link := filepath.Join(dir, "pocketto")
	if err := os.Symlink("/bin/sh", link); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Chdir(dir)
	for name, want := range map[string]string{"pocketto": link, "./pocketto": link, link: link, "unknown": ""} {
		if got := programPath(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
