package host

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"pocketto/host/system"
	"pocketto/wasm/format"
	"pocketto/wasm/wire"
)

const (
	defaultTimeLimit   = 5 * time.Minute
	defaultMemoryLimit = 512 << 20
	pageSize           = 64 << 10
	// The host copies a message, so the limit on the module's memory alone would let it take several times that.
	maxSandboxedMessage = 64 << 20
)

// Sandbox makes a Host fit for an untrusted checkout. Whatever the module does,
// a call can only read below its working directory, within these limits.
type Sandbox struct {
	TimeLimit   time.Duration // for each call; 0 means 5 minutes
	MemoryLimit uint32        // in bytes, for the module's memory; 0 means 512 MB
}

// ErrTimeLimit reports a call that the sandbox stopped.
var ErrTimeLimit = errors.New("the sandbox's time limit was reached")

func (s *Sandbox) compile(ctx context.Context, config wazero.RuntimeConfig, module []byte) (*engine, error) {
	module, err := format.Edits{format.CodeSection: func(section *format.Reader) []byte {
		return format.EditFunctions(section, beginWithLoop)
	}}.Apply(module)
	if err != nil {
		return nil, err
	}
	// Only code that is compiled to check for it can be stopped, and it runs slower.
	config = config.WithCloseOnContextDone(true).
		WithMemoryLimitPages(cmp.Or(s.MemoryLimit, defaultMemoryLimit) / pageSize).
		// Growing a table would take memory past the limit.
		WithCoreFeatures(api.CoreFeaturesV2.SetEnabled(api.CoreFeatureReferenceTypes, false))
	return newEngine(ctx, config, module, "")
}

// beginWithLoop makes a function stoppable. wazero checks only at the head of a
// loop, and recursion can run for ever without one.
func beginWithLoop(body *format.Reader) []byte {
	loop := []byte{format.OpLoop, format.NoResult}
	// Most of Go's functions have one already, after they have copied the stack pointer.
	start := bytes.TrimPrefix(body.Rest, []byte{format.OpGlobalGet, 0, format.OpLocalSet, 1})
	if bytes.HasPrefix(bytes.TrimPrefix(start, []byte{format.OpBlock, format.NoResult}), loop) {
		return body.Rest
	}
	return slices.Concat(loop, []byte{format.OpEnd}, body.Rest)
}

// runSandboxed gives the call an instance of its own, so that one checkout learns nothing of another.
func (h *Host) runSandboxed(ctx context.Context, request Request) (Result, error) {
	var err error
	if request.Dir, err = realDirectory(request.Dir); err != nil {
		return Result{}, err
	}
	fields, err := request.Fields()
	if err != nil {
		return Result{}, err
	}
	root, err := os.OpenRoot(request.Dir)
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = root.Close() }()

	limit := cmp.Or(h.sandbox.TimeLimit, defaultTimeLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w (%v); check fewer paths at once", ErrTimeLimit, limit))
	defer cancel()
	call := system.NewCall(ctx, system.Options{Progress: request.Progress, Root: root})
	defer call.Close()
	guest, err := instantiate(ctx, h.engine, ctx.Done())
	if err == nil {
		defer guest.close(ctx)
		err = guest.run(ctx, call, wire.Encode(append(fields, "sandbox", "1")...), maxSandboxedMessage)
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return Result{}, err
	}
	return call.Result(), nil
}
