//go:build wasip1

// The entry point of pocketto.wasm.
package main

import (
	"pocketto/core/cli"
	"pocketto/wasm/guest"
)

//go:wasmexport run
func run(size uint32) {
	cli.Serve(guest.Call, guest.Receive(size))
}

func main() {}
