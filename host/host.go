// Package host runs Pocketto's core, a WASI module, on wazero. It carries
// requests in and results out; package system touches the world for it.
package host

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"pocketto/host/system"
	"pocketto/wasm"
	"pocketto/wasm/wire"
)

// Options configure a Host. The zero value compiles the embedded core afresh.
type Options struct {
	// Module is the module to run; nil means the embedded core.
	Module []byte
	// CacheDir keeps compiled code between processes; empty keeps none.
	// A cache that cannot be used costs time and is never an error.
	CacheDir string
	// OnCompile, if set, is called once before a compilation, which takes seconds.
	OnCompile func()
	// Sandbox, if set, confines every call. CacheDir is then not used: a cache
	// holds machine code, and could lie in the checkout or behind one of its links.
	Sandbox *Sandbox
}

// Result is a command's exit status and output.
type Result = system.Result

// TrapError reports that the core crashed or ran out of memory.
// The call's claims have been released, and the Host stays usable.
type TrapError struct{ Cause string }

func (e *TrapError) Error() string { return "the core stopped unexpectedly: " + e.Cause }

// Host is a compiled module. It is safe for concurrent use.
type Host struct {
	engine  *engine
	sandbox *Sandbox
	warm    chan *instance // holds at most one idle instance

	options      Options
	isEnterprise bool
	loading      sync.Mutex
	enterprise   *Host // nil until a call delegates
}

// New compiles the module, or loads it from the cache.
func New(ctx context.Context, options Options) (*Host, error) {
	if options.Module == nil {
		options.Module = wasm.Core
	}
	if options.OnCompile == nil {
		options.OnCompile = func() {}
	}
	engine, err := load(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("load the core: %w", err)
	}
	return &Host{engine: engine, sandbox: options.Sandbox, warm: make(chan *instance, 1), options: options}, nil
}

// Run handles one request. A command that the core refuses is a Result with a
// status other than 0, not an error. Cancelling ctx aborts the call: running
// programs end, and the core reports the abort at its next primitive.
// In a sandbox it stops the module at once, and Run returns the cause.
func (h *Host) Run(ctx context.Context, request Request) (Result, error) {
	if h.sandbox != nil {
		return h.runSandboxed(ctx, request)
	}
	fields, err := request.Fields()
	if err != nil {
		return Result{}, err
	}
	call := system.NewCall(ctx, h.surroundings(ctx, request))
	defer call.Close()

	var guest *instance
	select {
	case guest = <-h.warm:
	default: // a concurrent call never queues behind a long one
		if guest, err = instantiate(ctx, h.engine, nil); err != nil {
			return Result{}, err
		}
	}
	if err := guest.run(ctx, call, wire.Encode(fields...), math.MaxInt); err != nil {
		guest.close(ctx)
		return Result{}, err
	}
	h.keepWarm(ctx, guest)
	return call.Result(), nil
}

func (h *Host) keepWarm(ctx context.Context, guest *instance) {
	if !guest.bloated() {
		select {
		case h.warm <- guest:
			return
		default:
		}
	}
	guest.close(ctx)
}

// Close frees the module and its instances. No Run may be in progress.
func (h *Host) Close(ctx context.Context) error {
	select {
	case guest := <-h.warm:
		guest.close(ctx)
	default:
	}
	if h.enterprise != nil {
		return errors.Join(h.enterprise.Close(ctx), h.engine.close(ctx))
	}
	return h.engine.close(ctx)
}
