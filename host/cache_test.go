package host_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pocketto/conformance/testbed"
	"pocketto/host"
)

// tinyModule compiles at once, so that every byte of its entry can be damaged.
// Its run function sends the message: finish, 7, out, and nothing for stderr.
const tinyModule = "\x00asm\x01\x00\x00\x00" +
	"\x01\x0b\x02\x60\x02\x7f\x7f\x01\x7f\x60\x01\x7f\x00" + // types: (i32, i32) i32 and (i32)
	"\x02\x11\x01\x08pocketto\x04send\x00\x00" + // imports
	"\x03\x02\x01\x01" + // functions
	"\x05\x04\x01\x01\x01\x01" + // one page of memory
	"\x07\x07\x01\x03run\x00\x01" + // exports
	"\x0a\x0b\x01\x09\x00\x41\x00\x41\x1a\x10\x00\x1a\x0b" + // code: send(0, 26)
	"\x0b\x20\x01\x00\x41\x00\x0b\x1a" + // data
	"\x06\x00\x00\x00finish\x01\x00\x00\x007\x03\x00\x00\x00out\x00\x00\x00\x00"

// start runs a version of the tiny module and counts the compilations announced.
func start(t *testing.T, cacheDir string, version byte) (compilations int) {
	t.Helper()
	module := append([]byte(tinyModule), 0, 3, 1, 'v', version) // a custom section
	core, err := host.New(t.Context(), host.Options{Module: module, CacheDir: cacheDir, OnCompile: func() { compilations++ }})
	if err != nil {
		t.Error(err)
		return compilations
	}
	defer core.Close(t.Context())
	if result, err := core.Run(t.Context(), host.Request{}); err != nil || result != (host.Result{Status: 7, Stdout: "out"}) {
		t.Errorf("got %+v, %v", result, err)
	}
	return compilations
}

func requireCompilesOnce(t *testing.T, cacheDir, situation string) {
	t.Helper()
	if first, second := start(t, cacheDir, 0), start(t, cacheDir, 0); first != 1 || second != 0 {
		t.Fatalf("%s: compiled %d times and then %d, want 1 and then 0", situation, first, second)
	}
}

// entryIn returns the only entry, whose name sorts before its seal's.
func entryIn(t *testing.T, cacheDir string) string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(cacheDir, "*", "*", "*", "*"))
	if err != nil || len(files) != 2 {
		t.Fatalf("the cache holds %q (%v), want an entry and its seal", files, err)
	}
	return files[0]
}

func TestDamagedEntryIsReplaced(t *testing.T) {
	testbed.Long(t)
	dir := t.TempDir()
	requireCompilesOnce(t, dir, "empty")
	entry := entryIn(t, dir)
	sound, err := os.ReadFile(entry)
	check(t, err)
	for i := range sound {
		flipped := slices.Clone(sound)
		flipped[i] ^= 0x81
		check(t, os.WriteFile(entry, flipped, 0o600))
		requireCompilesOnce(t, dir, fmt.Sprint("flipped at ", i))
		check(t, os.WriteFile(entry, sound[:i], 0o600))
		requireCompilesOnce(t, dir, fmt.Sprint("cut at ", i))
	}
	check(t, os.WriteFile(entry, bytes.Repeat([]byte{0xff}, len(sound)), 0o600))
	requireCompilesOnce(t, dir, "garbage")
	check(t, errors.Join(os.Remove(entry), os.MkdirAll(filepath.Join(entry, "below"), 0o700)))
	requireCompilesOnce(t, dir, "a directory for the entry")
	for path := filepath.Dir(entry); path != dir; path = filepath.Dir(path) {
		check(t, errors.Join(os.RemoveAll(path), os.WriteFile(path, nil, 0o600)))
		requireCompilesOnce(t, dir, "a file for "+path)
	}
}

// The middle of a large entry is left to wazero's own checksum.
func TestDamagedCodeIsReplaced(t *testing.T) {
	compilations := 0
	options := host.Options{Module: probe(t), CacheDir: t.TempDir(), OnCompile: func() { compilations++ }}
	open(t, options)
	entry := entryIn(t, options.CacheDir)
	content, err := os.ReadFile(entry)
	check(t, err)
	content[len(content)/2] ^= 1
	check(t, os.WriteFile(entry, content, 0o600))
	requireEcho(t, open(t, options), "repaired")
	requireEcho(t, open(t, options), "cached")
	if compilations != 2 {
		t.Errorf("compiled %d times, want 2", compilations)
	}
}

// The cache is looked up by a module's outline, which leaves out its code and data.
func TestCachedCodeBelongsToItsModule(t *testing.T) {
	dir := t.TempDir()
	for module, want := range map[string]string{
		tinyModule: "out",
		strings.Replace(tinyModule, "out", "new", 1): "new",
		// Other code, of the same length: it sends too little of the message to finish.
		strings.Replace(tinyModule, "\x41\x1a", "\x41\x0a", 1): "",
	} {
		for range 2 {
			result, err := open(t, host.Options{Module: []byte(module), CacheDir: dir}).Run(t.Context(), host.Request{})
			if result.Stdout != want || (err == nil) != (want != "") {
				t.Errorf("got %+v, %v; want %q", result, err, want)
			}
		}
	}
}

func TestAbandonedDraftsAreRemoved(t *testing.T) {
	dir := t.TempDir()
	old, recent := filepath.Join(dir, "compiled", "draft-1"), filepath.Join(dir, "compiled", "draft-2")
	check(t, errors.Join(os.MkdirAll(old, 0o700), os.MkdirAll(recent, 0o700), os.Chtimes(old, time.Time{}, time.Now().Add(-2*time.Hour))))
	start(t, dir, 0)
	if drafts, err := filepath.Glob(filepath.Join(dir, "compiled", "draft-*")); !slices.Equal(drafts, []string{recent}) {
		t.Errorf("the drafts are %q (%v), want only the recent one", drafts, err)
	}
}

func TestUnusableCacheOnlyCostsTime(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o600))
	for _, dir := range []string{"", file, filepath.Join(file, "below")} {
		if compilations := start(t, dir, 0); compilations != 1 {
			t.Errorf("%q: compiled %d times", dir, compilations)
		}
	}
}

func permissionsBind(t *testing.T) bool {
	dir := filepath.Join(t.TempDir(), "read-only")
	check(t, os.Mkdir(dir, 0o500))
	return os.WriteFile(filepath.Join(dir, "file"), nil, 0o600) != nil
}

// repeatWithoutPrivilege runs the test in a process where root, too, is subject to permissions.
func repeatWithoutPrivilege(t *testing.T) {
	const marker = "POCKETTO_TEST_UNPRIVILEGED"
	if os.Getenv(marker) != "" {
		t.Fatal("permissions still do not bind")
	}
	testbed.OnlyOn(t, "linux")
	testbed.Need(t, "setpriv")
	repeat := exec.Command("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override",
		os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	repeat.Env = append(os.Environ(), marker+"=1")
	if output, err := repeat.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Errorf("it ended with %v and printed:\n%s", err, output)
	}
}

func TestReadOnlyCache(t *testing.T) {
	if !permissionsBind(t) {
		repeatWithoutPrivilege(t)
		return
	}
	dir := t.TempDir()
	start(t, dir, 0)
	entry := entryIn(t, dir)
	entries := filepath.Dir(entry)
	defer func() { check(t, os.Chmod(entries, 0o700)) }()
	for want, change := range []func() error{
		func() error { return nil },
		func() error { return os.WriteFile(entry, []byte("damaged"), 0o600) },
		func() error { return os.Remove(entry) },
	} {
		check(t, errors.Join(os.Chmod(entries, 0o700), change(), os.Chmod(entries, 0o500)))
		if compilations := start(t, dir, 0); compilations != min(want, 1) {
			t.Errorf("step %d: compiled %d times", want, compilations)
		}
	}
}

func TestCacheIsFilledByManyAtOnce(t *testing.T) {
	testbed.Long(t)
	for range 20 {
		dir := t.TempDir()
		var starts sync.WaitGroup
		for range 8 {
			starts.Go(func() { start(t, dir, 0) })
		}
		starts.Wait()
		start(t, dir, 0)
		if start(t, dir, 0) != 0 {
			t.Fatal("the cache did not settle")
		}
	}
}

func TestOldModulesAreEvicted(t *testing.T) {
	dir := t.TempDir()
	pattern := filepath.Join(dir, "compiled", "*")
	for version := range byte(9) {
		start(t, dir, version+1)
		if compiled := start(t, dir, 0) == 1; compiled != (version == 0) {
			t.Errorf("beside version %d, the module in use was compiled: %v", version+1, compiled)
		}
		modules, err := filepath.Glob(pattern)
		if err != nil || len(modules) > 4 {
			t.Fatalf("the cache holds %q (%v)", modules, err)
		}
		for _, module := range modules {
			info, err := os.Stat(module)
			check(t, err)
			check(t, os.Chtimes(module, time.Time{}, info.ModTime().Add(-time.Hour)))
		}
	}
}
