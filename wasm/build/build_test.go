package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"

	"pocketto/conformance/testbed"
	"pocketto/wasm/format"
)

func buildProbe(t *testing.T) []byte {
	t.Helper()
	testbed.Long(t)
	output := filepath.Join(t.TempDir(), "probe.wasm")
	if err := build(t.Context(), "../../testdata/probe", output); err != nil {
		t.Fatal(err)
	}
	module, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func TestUserSettingsDoNotChangeTheModule(t *testing.T) {
	plain := buildProbe(t)
	t.Setenv("GOFLAGS", "-gcflags=-N")
	t.Setenv("GOEXPERIMENT", "nogreenteagc")
	t.Setenv("GOWASM", "satconv")
	t.Setenv("GOOS", "windows")
	if !bytes.Equal(buildProbe(t), plain) {
		t.Error("the environment changed the module")
	}
	settings := filepath.Join(t.TempDir(), "env")
	if err := os.WriteFile(settings, []byte("GOFLAGS=-gcflags=-N\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOENV", settings)
	if !bytes.Equal(buildProbe(t), plain) {
		t.Error("a setting made with go env -w changed the module")
	}
}

func TestMemoryIsCapped(t *testing.T) {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	module, err := runtime.CompileModule(t.Context(), buildProbe(t))
	if err != nil {
		t.Fatal(err)
	}
	if pages, declared := module.ExportedMemories()["memory"].Max(); !declared || pages != 8192 {
		t.Errorf("the maximum is %d pages (declared: %v), want 512 MB", pages, declared)
	}
}

func TestOnlyForwardJumpsAreShortened(t *testing.T) {
	const (
		head = "\x03\x40\x02\x40\x02\x40\x02\x40\x20\x00\x0e\x03\x00\x01\x02\x02\x0b" // a dispatcher of three parts
		// In part 1: go to part 2 on a condition, and otherwise back to part 0.
		ahead = "\x20\x01\x04\x40\x41\x02\x21\x00\x0c\x02\x0b"
		back  = "\x41\x00\x21\x00\x0c\x01"
		// In part 2, a new block stands as deep as the one that part 2 came after.
		tail = "\x0b\x02\x40\x41\x02\x21\x00\x0c\x01\x0b\x0b\x0b"
	)
	body := &format.Reader{Rest: []byte(head + "\x0b" + ahead + back + tail)}
	if got, want := string(shortenJumps(body)), head+"\x0b\x20\x01\x0d\x00"+back+tail; got != want || body.Failed {
		t.Errorf("got %q (failed: %v), want %q", got, body.Failed, want)
	}
	unknown := &format.Reader{Rest: []byte("\xfd\x0c\x0b")}
	if shortenJumps(unknown); !unknown.Failed {
		t.Error("accepted an instruction of unknown length")
	}
}

func TestSegmentsAreMerged(t *testing.T) {
	// "c" at 67 and "a" at 64, an address that takes two bytes as a signed number.
	linked := format.Preamble + "\x0b\x0f\x02" + "\x00\x41\xc3\x00\x0b\x01c" + "\x00\x41\xc0\x00\x0b\x01a"
	want := format.Preamble + "\x0b\x0b\x01" + "\x00\x41\xc0\x00\x0b\x04a\x00\x00c"
	if got, err := rewrite([]byte(linked)); string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for size := len(format.Preamble) + 1; size < len(linked); size++ {
		if _, err := rewrite([]byte(linked[:size])); err == nil {
			t.Errorf("accepted a module cut to %d bytes", size)
		}
	}
}
