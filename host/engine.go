package host

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// engine is a wazero runtime and its cache, which closes separately.
type engine struct {
	wazero.Runtime
	cache wazero.CompilationCache
}

func newEngine(ctx context.Context, cache wazero.CompilationCache, sandbox *Sandbox) *engine {
	config := wazero.NewRuntimeConfig().WithCompilationCache(cache).WithDebugInfoEnabled(false)
	if sandbox != nil {
		config = sandbox.restrict(config)
	}
	return &engine{Runtime: wazero.NewRuntimeWithConfig(ctx, config), cache: cache}
}

func (e *engine) close(ctx context.Context) error {
	return errors.Join(e.Close(ctx), e.cache.Close(ctx))
}

// load compiles the module and provides its imports.
func load(ctx context.Context, options Options) (*engine, wazero.CompiledModule, error) {
	ctx = experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	announce := func() {}
	if options.OnCompile != nil {
		announce = sync.OnceFunc(options.OnCompile)
	}
	e, module, err := compileWithCache(ctx, options, announce)
	if err != nil {
		announce()
		e = newEngine(ctx, wazero.NewCompilationCache(), options.Sandbox)
		module, err = e.CompileModule(ctx, options.Module)
	}
	if err == nil {
		_, err = wasi_snapshot_preview1.Instantiate(ctx, e)
	}
	if err == nil {
		err = provideImports(ctx, e)
	}
	if err != nil {
		return nil, nil, errors.Join(err, e.close(ctx))
	}
	return e, module, nil
}

func compileWithCache(ctx context.Context, options Options, announce func()) (*engine, wazero.CompiledModule, error) {
	disk, err := openCache(options.CacheDir, options.Module)
	if err != nil {
		return nil, nil, err
	}
	cache, err := wazero.NewCompilationCacheWithDir(disk.dir)
	if err != nil {
		return nil, nil, err
	}
	if len(disk.sound) == 0 {
		announce()
	}
	e := newEngine(ctx, cache, options.Sandbox)
	module, err := e.CompileModule(ctx, options.Module)
	if err != nil && ctx.Err() == nil {
		// Either the entry's code is damaged, or a new entry could not be
		// saved; in that case wazero has the code in memory for the second try.
		disk.discard()
		announce()
		module, err = e.CompileModule(ctx, options.Module)
	}
	if err != nil {
		return nil, nil, errors.Join(err, e.close(ctx))
	}
	disk.seal()
	return e, module, nil
}
