package host

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"pocketto/host/system"
	"pocketto/wasm"
)

// surroundings connect a call to its request and, unless this is that module, to Enterprise.
func (h *Host) surroundings(ctx context.Context, request Request) system.Options {
	options := system.Options{Input: request.Input, Progress: request.Progress, Env: request.Env, Enterprise: h.isEnterprise}
	if !h.isEnterprise {
		options.Delegate = func(dir string, timeout time.Duration, args []string) (string, Result, error) {
			delegated := Request{Args: args, Dir: dir, Program: request.Program, Progress: request.Progress, Env: request.Env}
			return h.delegate(ctx, timeout, delegated)
		}
	}
	return options
}

// loadEnterprise is put off until a call asks, so that Core's commands pay nothing for it.
func (h *Host) loadEnterprise(ctx context.Context) (*Host, error) {
	if wasm.Enterprise == nil {
		return nil, fs.ErrNotExist
	}
	h.loading.Lock()
	defer h.loading.Unlock()
	if h.enterprise == nil {
		loaded, err := New(ctx, Options{Module: wasm.Enterprise, CacheDir: h.options.CacheDir, OnCompile: h.options.OnCompile})
		if err != nil {
			return nil, err
		}
		loaded.isEnterprise, h.enterprise = true, loaded
	}
	return h.enterprise, nil
}

func (h *Host) delegate(ctx context.Context, timeout time.Duration, request Request) (outcome string, result Result, err error) {
	enterprise, err := h.loadEnterprise(ctx)
	if err != nil {
		return "", Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	result, err = enterprise.Run(ctx, request)
	var trap *TrapError
	switch {
	case ctx.Err() != nil:
		return "timeout", Result{}, nil
	case errors.As(err, &trap):
		return "signalled", Result{Stderr: trap.Cause}, nil
	}
	return "exited", result, err
}
