package host

import (
	"context"
	"errors"
	"os"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"pocketto/wasm/format"
)

// engine is a wazero runtime with one compiled module.
type engine struct {
	wazero.Runtime
	cache  wazero.CompilationCache // closes separately
	module wazero.CompiledModule
	data   segment // to be written into each instance, if module is an outline
}

// newEngine compiles a module. With a directory, wazero looks for the result there, or saves it there.
func newEngine(ctx context.Context, config wazero.RuntimeConfig, module []byte, dir string) (*engine, error) {
	e := &engine{cache: wazero.NewCompilationCache()}
	var err error
	if dir != "" {
		if e.cache, err = wazero.NewCompilationCacheWithDir(dir); err != nil {
			return nil, err
		}
	}
	e.Runtime = wazero.NewRuntimeWithConfig(ctx, config.WithCompilationCache(e.cache))
	// A single worker would not notice that ctx is cancelled.
	workers := experimental.WithCompilationWorkers(ctx, max(2, runtime.GOMAXPROCS(0)))
	if e.module, err = e.CompileModule(workers, module); err != nil {
		return nil, errors.Join(err, e.close(ctx))
	}
	return e, nil
}

func (e *engine) close(ctx context.Context) error {
	return errors.Join(e.Close(ctx), e.cache.Close(ctx))
}

// load compiles the module and provides its imports.
func load(ctx context.Context, options Options) (*engine, error) {
	e, err := compile(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err = wasi_snapshot_preview1.Instantiate(ctx, e); err == nil {
		err = provideImports(ctx, e)
	}
	if err != nil {
		return nil, errors.Join(err, e.close(ctx))
	}
	return e, nil
}

func compile(ctx context.Context, options Options) (*engine, error) {
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	if options.Sandbox != nil {
		options.OnCompile()
		return options.Sandbox.compile(ctx, config, options.Module)
	}
	if !hasCheckedWazero() {
		options.OnCompile()
		return newEngine(ctx, config, options.Module, "")
	}
	outline, outlineErr := outlineOf(options.Module)
	cache, cacheErr := openCache(options.CacheDir, outline.module)
	cacheable := outlineErr == nil && cacheErr == nil
	if cacheable {
		if e := loadFromCache(ctx, config, outline, cache); e != nil {
			return e, nil
		}
	}
	options.OnCompile()
	if cacheable {
		if e, err := compileIntoCache(ctx, config, options.Module, outline, cache); err == nil {
			return e, nil
		}
	}
	return newEngine(ctx, config, options.Module, "")
}

// oneFunction is the smallest module that has something to compile.
const oneFunction = format.Preamble + "\x01\x04\x01\x60\x00\x00" + "\x03\x02\x01\x00" + "\x0a\x04\x01\x02\x00\x0b"

// loadFromCache returns nil unless the cache has the module's code. The outline
// itself must never be compiled for use, and a cancelled context sees to that.
func loadFromCache(ctx context.Context, config wazero.RuntimeConfig, o outline, cache *diskCache) *engine {
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	// Where wazero can only interpret, it ignores both the cache and the context.
	if e, err := newEngine(cancelled, config, []byte(oneFunction), ""); err == nil {
		_ = e.close(ctx)
		return nil
	}
	e, err := newEngine(cancelled, config, o.module, cache.dir)
	if err != nil {
		return nil
	}
	e.data = o.data
	return e
}

// compileIntoCache has wazero write two entries in private, and publishes the
// content of the module's under the name of the outline's.
func compileIntoCache(
	ctx context.Context, config wazero.RuntimeConfig, module []byte, o outline, cache *diskCache,
) (*engine, error) {
	draft, err := cache.newDraft()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(draft.dir) }()
	named, err := newEngine(ctx, config, o.module, draft.name)
	if err != nil {
		return nil, err
	}
	_ = named.close(ctx)
	e, err := newEngine(ctx, config, module, draft.content)
	if err == nil {
		cache.publish(draft)
	}
	return e, err
}
