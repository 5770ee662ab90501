package host

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"pocketto/wasm/format"
)

// loadsSeven's only function returns the first byte of its memory, which its data sets to 7.
const loadsSeven = format.Preamble +
	"\x01\x05\x01\x60\x00\x01\x7f" + // types: () i32
	"\x03\x02\x01\x00" + // functions
	"\x05\x03\x01\x00\x01" + // one page of memory
	"\x07\x07\x01\x03run\x00\x00" + // exports
	"\x0a\x09\x01\x07\x00\x41\x00\x2d\x00\x00\x0b" + // code
	"\x0b\x07\x01\x00\x41\x00\x0b\x01\x07" // data

func cancelledContext(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

// compileIn gives a module straight to wazero, with dir as its cache.
func compileIn(ctx context.Context, t *testing.T, dir string, module []byte) (*engine, error) {
	e, err := newEngine(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false), module, dir)
	if err == nil {
		t.Cleanup(func() { _ = e.close(context.Background()) })
	}
	return e, err
}

// savedEntry compiles a module into a new cache, and returns that and the one file in it.
func savedEntry(t *testing.T, module []byte) (dir, entry string) {
	t.Helper()
	dir = t.TempDir()
	if _, err := compileIn(t.Context(), t, dir, module); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	if len(files) != 1 || !slices.Equal(entriesIn(dir), files) {
		t.Fatalf("assumption broken: wazero saves one entry for a module, with no extension; it saved %q", files)
	}
	return dir, files[0]
}

func requireSeven(t *testing.T, e *engine, otherwise string) {
	t.Helper()
	module, err := e.InstantiateModule(t.Context(), e.module, wazero.NewModuleConfig())
	if err != nil {
		t.Fatalf("%s: %v", otherwise, err)
	}
	module.Memory().Write(e.data.address, e.data.content)
	results, err := module.ExportedFunction("run").Call(t.Context())
	if !slices.Equal(results, []uint64{7}) {
		t.Fatalf("%s: got %v, %v", otherwise, results, err)
	}
}

func TestWazeroIsTheReleaseThatWasChecked(t *testing.T) {
	selected, err := exec.Command("go", "list", "-m", wazeroPath).Output()
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.TrimSpace(string(selected)); got != wazeroPath+" "+checkedWazero {
		t.Fatalf("go.mod gives %s, so every start would compile the module; "+
			"check the assumptions in outline.go against its source, then change checkedWazero", got)
	}
}

func TestWazeroCancellingStopsACompilation(t *testing.T) {
	dir := t.TempDir()
	_, err := compileIn(cancelledContext(t), t, dir, []byte(loadsSeven))
	if err == nil || entriesIn(dir) != nil {
		t.Fatal("assumption broken: a cancelled context stops a compilation")
	}
}

func TestWazeroCancellingDoesNotStopACacheHit(t *testing.T) {
	dir, _ := savedEntry(t, []byte(loadsSeven))
	if _, err := compileIn(cancelledContext(t), t, dir, []byte(loadsSeven)); err != nil {
		t.Fatalf("assumption broken: a cancelled context does not stop a cache hit: %v", err)
	}
}

func TestWazeroNamesAnEntryAfterItsModule(t *testing.T) {
	nameOf := func(module string) string {
		dir, entry := savedEntry(t, []byte(module))
		return entry[len(dir):]
	}
	name, again, other := nameOf(loadsSeven), nameOf(loadsSeven), nameOf(oneFunction)
	if name != again || name == other {
		t.Fatalf("assumption broken: an entry's name depends on its module alone; got %s, %s and %s", name, again, other)
	}
}

func TestWazeroDoesNotCheckCachedCodeAgainstTheModule(t *testing.T) {
	const broken = "assumption broken: cached code is not checked against the module's bodies or data"
	o, err := outlineOf([]byte(loadsSeven))
	if err != nil {
		t.Fatal(err)
	}
	dir, name := savedEntry(t, o.module)
	_, content := savedEntry(t, []byte(loadsSeven))
	if err := os.Rename(content, name); err != nil {
		t.Fatal(err)
	}
	e, err := compileIn(t.Context(), t, dir, o.module)
	if err != nil {
		t.Fatalf("%s: %v", broken, err)
	}
	e.data = o.data
	requireSeven(t, e, broken)
}

func TestAnotherWazeroCompilesTheWholeModule(t *testing.T) {
	dir := t.TempDir()
	start := func() (compiled bool) {
		options := Options{Module: []byte(loadsSeven), CacheDir: dir, OnCompile: func() { compiled = true }}
		e, err := compile(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		defer e.close(t.Context())
		requireSeven(t, e, "the module ran wrongly")
		return compiled
	}
	buildWith := func(deps ...*debug.Module) {
		readBuildInfo = func() (*debug.BuildInfo, bool) { return &debug.BuildInfo{Deps: deps}, true }
	}
	t.Cleanup(func() { readBuildInfo = debug.ReadBuildInfo })
	buildWith(&debug.Module{Path: wazeroPath, Version: checkedWazero})
	start()
	if start() {
		t.Fatal("the checked release did not use its cache")
	}
	for situation, deps := range map[string][]*debug.Module{
		"newer":    {{Path: wazeroPath, Version: "v1.99.0"}},
		"replaced": {{Path: wazeroPath, Version: checkedWazero, Replace: &debug.Module{Path: "../fork"}}},
		"unknown":  nil,
	} {
		buildWith(deps...)
		if !start() {
			t.Errorf("the cache was used, though wazero is %s", situation)
		}
	}
}
