// Build compiles a guest to a WASI module, with the same bytes on any machine.
//
// Usage, from the project's root:
//
//	go run ./wasm/build                   # both modules
//	go run ./wasm/build -o FILE package   # one guest
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const toolchain = "go1.26.8"

// storageSettings say where Go downloads and keeps things. They cannot change
// the output, so they are the only Go settings of the user's that apply.
var storageSettings = []string{
	"GOAUTH", "GOCACHE", "GOINSECURE", "GOMODCACHE", "GONOPROXY", "GONOSUMDB",
	"GOPATH", "GOPRIVATE", "GOPROXY", "GOSUMDB", "GOTMPDIR",
}

func main() {
	output := flag.String("o", "", "the module to write")
	flag.Parse()
	if flag.NArg() > 1 || (flag.NArg() == 0) != (*output == "") {
		fmt.Fprintln(os.Stderr, "usage: go run ./wasm/build [-o FILE package]")
		os.Exit(2)
	}
	outputs := map[string]string{"./wasm/guest/pocketto": "wasm/pocketto.wasm", "./wasm/guest/enterprise": "wasm/enterprise.wasm"}
	if *output != "" {
		outputs = map[string]string{flag.Arg(0): *output}
	}
	for guest, file := range outputs {
		if err := build(context.Background(), guest, file); err != nil {
			fmt.Fprintln(os.Stderr, "build:", err)
			os.Exit(1)
		}
	}
}

func build(ctx context.Context, guest, output string) error {
	// Beside the output, so that a rename publishes the whole module at once.
	scratch, err := os.MkdirTemp(filepath.Dir(output), ".build-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	draft := filepath.Join(scratch, "module")
	if err := compile(ctx, guest, draft); err != nil {
		return fmt.Errorf("compile %s: %w", guest, err)
	}
	linked, err := os.ReadFile(draft)
	if err != nil {
		return err
	}
	module, err := rewrite(linked)
	if err != nil {
		return fmt.Errorf("rewrite %s: %w", guest, err)
	}
	finished := draft + ".wasm"
	if err := os.WriteFile(finished, module, 0o644); err != nil {
		return err
	}
	return os.Rename(finished, output)
}

func compile(ctx context.Context, guest, output string) error {
	env, err := pinnedEnvironment(ctx)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false",
		// Inlining makes our code a third larger, and a command's time is mostly loading it.
		"-gcflags=pocketto/...=-l",
		"-ldflags=-s -w -buildid=", "-o", output, guest)
	cmd.Env, cmd.Stderr = env, os.Stderr
	return cmd.Run()
}

func pinnedEnvironment(ctx context.Context) ([]string, error) {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return strings.HasPrefix(name, "GO") && name != "GOENV" && !slices.Contains(storageSettings, name)
	})
	query := exec.CommandContext(ctx, "go", append([]string{"env", "-json"}, storageSettings...)...)
	query.Env, query.Stderr = env, os.Stderr
	answer, err := query.Output()
	if err != nil {
		return nil, err
	}
	var storage map[string]string
	if err := json.Unmarshal(answer, &storage); err != nil {
		return nil, err
	}
	for name, value := range storage {
		env = append(env, name+"="+value)
	}
	// An empty variable does not override `go env -w`; only GOENV=off does.
	return append(env, "GOENV=off", "GOWORK=off", "GOTOOLCHAIN="+toolchain,
		"GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0"), nil
}
