package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"pocketto/host/system"
	"pocketto/wasm/wire"
)

const (
	// A module's memory never shrinks, so an instance past this size is not kept.
	maxWarmMemory = 128 << 20
	maxCrashText  = 4 << 10
)

var (
	errOutsideMemory = errors.New("a message lies outside the module's memory")
	errLongMessage   = errors.New("its output is larger than the sandbox allows")
)

// instance is a running module. It handles one request at a time.
type instance struct {
	module api.Module
	entry  api.Function
	crash  crashText
}

// exchange is the state of one request, which the imports find in their context.
type exchange struct {
	call       *system.Call
	maxMessage int
	ready      []byte // the message that the guest takes next
}

type exchangeKey struct{}

// instantiate starts the module. Closing stop, if there is one, ends its sleeps.
func instantiate(ctx context.Context, e *engine, stop <-chan struct{}) (*instance, error) {
	guest := &instance{}
	sleep := func(nanoseconds int64) {
		select {
		case <-time.After(time.Duration(nanoseconds)):
		case <-stop:
		}
	}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions().WithStderr(&guest.crash).
		WithSysWalltime().WithSysNanotime().WithNanosleep(sleep).WithRandSource(rand.Reader)
	var err error
	if guest.module, err = e.InstantiateModule(withMemoryAllocator(ctx), e.module, config); err != nil {
		return nil, guest.trap(err)
	}
	if err := guest.initialize(ctx, e.data); err != nil {
		guest.close(ctx)
		return nil, err
	}
	return guest, nil
}

func (i *instance) initialize(ctx context.Context, data segment) error {
	i.entry = i.module.ExportedFunction("run")
	if i.entry == nil {
		return errors.New("the module exports no run function")
	}
	if data.content != nil && !i.module.Memory().Write(data.address, data.content) {
		return errOutsideMemory
	}
	if start := i.module.ExportedFunction("_initialize"); start != nil {
		if _, err := start.Call(ctx); err != nil {
			return i.trap(err)
		}
	}
	return nil
}

func (i *instance) run(ctx context.Context, call *system.Call, request []byte, maxMessage int) error {
	i.crash = nil
	ctx = context.WithValue(ctx, exchangeKey{}, &exchange{call: call, maxMessage: maxMessage, ready: request})
	if _, err := i.entry.Call(ctx, uint64(len(request))); err != nil {
		return i.trap(err)
	}
	if !call.Finished() {
		return &TrapError{Cause: "it returned no result"}
	}
	return nil
}

// trap prefers the Go runtime's own words to wazero's "unreachable" or exit code.
func (i *instance) trap(err error) error {
	cause, _, _ := strings.Cut(cmp.Or(strings.TrimSpace(string(i.crash)), err.Error()), "\n")
	return &TrapError{Cause: cause}
}

func (i *instance) bloated() bool { return i.module.Memory().Size() > maxWarmMemory }

func (i *instance) close(ctx context.Context) { _ = i.module.Close(ctx) }

func provideImports(ctx context.Context, e *engine) error {
	const i32 = api.ValueTypeI32
	_, err := e.NewHostModuleBuilder("pocketto").
		NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(take), []api.ValueType{i32}, nil).Export("take").
		NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(send), []api.ValueType{i32, i32}, []api.ValueType{i32}).
		Export("send").
		Instantiate(ctx)
	return err
}

// take and send panic on a guest's mistake, which wazero turns into a trap.
func take(ctx context.Context, module api.Module, stack []uint64) {
	if !module.Memory().Write(api.DecodeU32(stack[0]), exchangeOf(ctx).ready) {
		panic(errOutsideMemory)
	}
}

func send(ctx context.Context, module api.Module, stack []uint64) {
	message, ok := module.Memory().Read(api.DecodeU32(stack[0]), api.DecodeU32(stack[1]))
	if !ok {
		panic(errOutsideMemory)
	}
	current := exchangeOf(ctx)
	if len(message) > current.maxMessage {
		panic(errLongMessage)
	}
	fields, err := wire.Decode(string(message))
	if err != nil {
		panic(err)
	}
	current.ready = wire.Encode(current.call.Serve(fields...)...)
	stack[0] = uint64(len(current.ready))
}

func exchangeOf(ctx context.Context) *exchange {
	current, ok := ctx.Value(exchangeKey{}).(*exchange)
	if !ok {
		panic("the module used the host outside a request")
	}
	return current
}

// crashText keeps the start of what the Go runtime prints as it dies.
type crashText []byte

func (t *crashText) Write(text []byte) (int, error) {
	*t = append(*t, text[:min(len(text), maxCrashText-len(*t))]...)
	return len(text), nil
}
