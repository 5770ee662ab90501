package host_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pocketto/conformance/testbed"
	"pocketto/host"
)

func TestMain(m *testing.M) {
	// The example compiles the core, and an example cannot skip itself.
	flag.Parse()
	if testing.Short() {
		if err := flag.Set("test.skip", "^Example"); err != nil {
			log.Fatal(err)
		}
	}
	testbed.Main(m, testbed.Settings{})
}

var buildProbe = sync.OnceValues(func() ([]byte, error) {
	module := filepath.Join(os.TempDir(), "probe.wasm")
	build := exec.Command("go", "run", "../wasm/build", "-o", module, "../testdata/probe")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("build the probe: %w\n%s", err, output)
	}
	return os.ReadFile(module)
})

func probe(t *testing.T) []byte {
	t.Helper()
	testbed.Long(t)
	module, err := buildProbe()
	check(t, err)
	return module
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, options host.Options) *host.Host {
	t.Helper()
	core, err := host.New(t.Context(), options)
	check(t, err)
	t.Cleanup(func() { check(t, core.Close(context.Background())) })
	return core
}

// requireEcho has the probe read a value that belongs to this call alone.
func requireEcho(t *testing.T, core *host.Host, value string) {
	t.Helper()
	result, err := core.Run(t.Context(), host.Request{Args: []string{"env", "V"}, Env: []string{"V=" + value}})
	if want := fmt.Sprintf("\"\" %q\n", value); err != nil || result.Stdout != want {
		t.Errorf("got %+v, %v; want %q", result, err, want)
	}
}

// signalWriter reports that a call has reached its progress primitive.
type signalWriter chan struct{}

func (w signalWriter) Write(text []byte) (int, error) {
	close(w)
	return len(text), nil
}

func TestHost(t *testing.T) {
	core := open(t, host.Options{Module: probe(t)})

	t.Run("carries the caller and grants", func(t *testing.T) {
		result, err := core.Run(t.Context(), host.Request{Args: []string{"request"}, Terminal: true, Agent: true, Grants: []string{"a", "b"}})
		check(t, err)
		want := `"terminal" "1" "caller" "agent" "offer" "move" "grant" "a" "grant" "b"` + "\n"
		if !strings.HasSuffix(result.Stdout, want) {
			t.Errorf("the request was %s", result.Stdout)
		}
	})

	t.Run("works after a trap", func(t *testing.T) {
		for _, word := range []string{"trap", "grow"} {
			var trap *host.TrapError
			if _, err := core.Run(t.Context(), host.Request{Args: []string{word}}); !errors.As(err, &trap) {
				t.Errorf("%s gave %v", word, err)
			}
			requireEcho(t, core, "after "+word)
		}
	})

	t.Run("serves calls beside a long one, which can be cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		started := make(signalWriter)
		var long, quick sync.WaitGroup
		long.Go(func() {
			result, err := core.Run(ctx, host.Request{Args: []string{"progress", "x", ";", "sleep", "3600000"}, Progress: started})
			if err != nil || !strings.Contains(result.Stdout, `"aborted"`) {
				t.Errorf("got %+v, %v", result, err)
			}
		})
		<-started
		for caller := range 8 {
			quick.Go(func() {
				for turn := range 10 {
					requireEcho(t, core, fmt.Sprint(caller, turn))
				}
			})
		}
		quick.Wait()
		cancel()
		long.Wait()
		requireEcho(t, core, "after the abort")
	})
}

func TestBadModuleIsAnError(t *testing.T) {
	if _, err := host.New(t.Context(), host.Options{Module: []byte("text"), CacheDir: t.TempDir()}); err == nil {
		t.Error("loaded text as a module")
	}
}
