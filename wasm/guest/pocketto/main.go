//go:build wasip1

// The entry point of pocketto.wasm.
package main

import (
	"pocketto/core/front/cli"
	"pocketto/wasm/guest"
)

//go:wasmexport run
func run(size uint32) {
	guest.Serve(size, func(request []string) { cli.Serve(guest.Call, request) })
}

func main() {}
