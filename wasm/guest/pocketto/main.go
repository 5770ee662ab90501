//go:build wasip1

// The entry point of pocketto.wasm.
package main

import (
	"pocketto/core/api"
	"pocketto/wasm/guest"
)

//go:wasmexport run
func run(size uint32) {
	guest.Serve(size, func(request []string) { api.Serve(guest.Call, request) })
}

func main() {}
